"""Reports to xlsx, HTML, CSV, text and JSON. Nothing here knows of single analyses."""
