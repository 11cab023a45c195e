"""Arrays in, numbers out. scipy is imported inside the functions that need it, to keep start-up quick."""
