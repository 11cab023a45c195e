"""The built-in interpreter: plain Japanese, English or Korean to requests, with no model.

The steps, a module each: text, mentions, phrases, clauses, choosing, planning, leftovers, running.
`understanding` strings them together, and docs/asking.md describes them.
"""

from calc_tools.assistant.interpreter.answering import answer, likely_analyses
from calc_tools.assistant.interpreter.numerals import numbers_in

__all__ = ["answer", "likely_analyses", "numbers_in"]
