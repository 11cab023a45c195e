"""The plain data that every layer shares, and the one reader of typed numbers, dates and specs."""
