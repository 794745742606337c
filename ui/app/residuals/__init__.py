"""The residuals page: my line against the best one."""
