"""The one style of the window: colours, type, icons and small shared widgets."""
