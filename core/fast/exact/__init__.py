"""The least-squares fit to the last digit: one pass of precise sums, and a solve in long decimals."""
