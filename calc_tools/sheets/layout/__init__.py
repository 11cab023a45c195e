"""What is where on a sheet: its tables, their headers, specs and summaries."""
