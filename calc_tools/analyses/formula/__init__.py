"""Formulas as users type them: parsed into a tree and worked out from it. Nothing is ever run as code."""
