"""Files and the clipboard to tables: grid, cells, layout."""
