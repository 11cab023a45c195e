"""Fill a copy of the user's own Excel form.

The workbook's XML is edited in place. A library that loads and saves a workbook would drop its logos, shapes and controls.
"""
