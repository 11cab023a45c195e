"""Charts, painted by one piece of code for the window, for pictures and for paper."""
