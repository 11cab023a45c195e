"""The data on the left: a grid for each open table."""
