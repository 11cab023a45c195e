"""One read-only SQL SELECT over the open tables."""
