"""Open tables and their results, undo, project files, repeat jobs and settings."""
