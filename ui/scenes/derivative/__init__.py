"""The derivative page's four scenes."""
