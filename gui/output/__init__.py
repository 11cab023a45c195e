"""Results on their way out of the window: copying, export dialogs, PDF and printing."""
