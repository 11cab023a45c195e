"""A few questions that fit a table. They live beside the interpreter, which offers them too."""

from calc_tools.assistant.interpreter.suggesting import suggestions

__all__ = ["suggestions"]
