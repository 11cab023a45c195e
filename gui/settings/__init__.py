"""The conventions of the site and of one project, and saved formulas."""
