"""The Test button: one real tool call, with nothing of the user's in it."""

from calc_tools.assistant.agent.link import Link
from calc_tools.assistant.agent.provider import Calls, Provider
from calc_tools.assistant.agent.turns import Tool, Turn
from calc_tools.model.message import msg
from calc_tools.model.problem import Problem, Progress

_TOOL = Tool("describe", "The mean of a column.", {"column": {"type": "string"}}, ("column",))
_TURNS = (
    Turn("system", "Answer by calling a tool. The table has the columns Width and Torque."),
    Turn("user", "What is the mean of Torque?"),
)


def try_provider(provider: Provider, key: str | None, progress: Progress) -> Calls:
    """The kind of call that worked. A server may drop native tools in silence, so only a right call counts."""
    ways: tuple[Calls, ...] = ("auto", "json") if provider.calls == "auto" else (provider.calls,)
    for way in ways:
        link = Link(provider.model_copy(update={"calls": way}), key)
        for call in link.send(_TURNS, [_TOOL], progress).calls:
            if call.name == _TOOL.name and str((call.arguments or {}).get("column")).lower() == "torque":
                return "native" if link.is_native else "json"
    raise Problem(
        msg("{model} answered, but did not call the tool rightly. Choose a larger model.", model=provider.model)
    )
