"""The Excel workbook: real numbers, native charts, the data used, and live formulas that check the figures."""
