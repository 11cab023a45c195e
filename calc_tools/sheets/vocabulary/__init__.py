"""The words with which forms label things, one module for each language.

Each of LABELS is a regular expression for a whole label in lower case, without spaces, brackets or a unit.
"everyday" holds those that are as often a name or a level, and need something more to be believed.
TITLE_WORDS matches what a title says of the form and not of its subject. NAMES are for columns that have none.
"""
