"""The ways in which work stops short. Anything else that is raised is a bug."""

from collections.abc import Callable, Sequence

from calc_tools.model.message import Message, Translator, msg


class Problem(Exception):
    """Bad input or surroundings. The message names the cause and the next step."""

    def __init__(self, message: Message) -> None:
        super().__init__(Translator()(message))
        self.message = message


class NeedsInput(Problem):
    """The user must supply or choose something: `parameter` says what, and `options` what would fit."""

    def __init__(self, message: Message, parameter: str = "", options: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.parameter = parameter
        self.options = tuple(options)


class Fault(Problem):
    """A bug in one piece of work, which must not stop the rest. `__cause__` is the exception, for the log."""

    def __init__(self, cause: Exception) -> None:
        super().__init__(msg("This could not be done because of a fault in Kenzan. Your data is unchanged."))
        self.__cause__ = cause


class Cancelled(Exception):
    """Raised by a Progress when the user has pressed Stop."""


Progress = Callable[[float], None]  # long work calls it now and then with the share that is done


def no_progress(done: float) -> None:
    """The Progress of a caller that neither watches nor cancels."""
