"""Fill a copy of the user's own Excel form.

The workbook's XML is edited in place. Loading and saving it with openpyxl would drop its shapes and controls.
"""
