"""Questions one after another: the built-in interpreter answers what it fully understands, and a model the rest."""

from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from calc_tools.analyses.engine import run
from calc_tools.assistant import interpreter
from calc_tools.assistant.agent.provider import Provider, check_usable
from calc_tools.assistant.agent.results import Earlier
from calc_tools.assistant.answer import Answer, Context
from calc_tools.assistant.interpreter.answering import MOST_CHARACTERS
from calc_tools.model.message import msg
from calc_tools.model.problem import Problem, Progress, no_progress

if TYPE_CHECKING:
    from calc_tools.assistant.agent.link import Link
    from calc_tools.assistant.agent.loop import Watcher

Route = Literal["either", "model"]
_REMEMBERED = 4


class NeedsConsent(Problem):
    """Nothing has been sent. Show `provider.disclosure`, and ask again with `has_consent`."""

    def __init__(self, provider: Provider) -> None:
        super().__init__(msg("Nothing was sent to {host}.", host=provider.destination))


class Conversation:
    """With no provider it makes no network call. A new conversation is a new object."""

    def __init__(self) -> None:
        self._earlier: list[Earlier] = []
        self._link: Link | None = None

    def ask(
        self,
        question: str,
        context: Context,
        provider: Provider | None = None,
        *,
        route: Route = "either",
        has_consent: bool = False,
        watcher: Watcher | None = None,
        progress: Progress = no_progress,
    ) -> Answer:
        own = None
        if provider is None or route == "either" or len(question) > MOST_CHARACTERS:
            own = interpreter.answer(question, context, progress)
            if provider is None or len(question) > MOST_CHARACTERS or _is_understood(own, context):
                return self._remembered(question, own)
        try:
            check_usable(provider)
        except Problem as problem:
            return _beside(Answer("error", (problem.message,), model=provider.model), own)
        if provider.is_remote and not has_consent:
            raise NeedsConsent(provider)
        # Most questions never get here, and need not wait for the agent to load.
        from calc_tools.assistant.agent.link import Link
        from calc_tools.assistant.agent.loop import Run, Watcher

        if self._link is None or self._link.provider != provider:
            self._link = Link(provider)
        earlier = self._recalled(question, context)
        found = Run(self._link, question, context, earlier, watcher or Watcher(), progress).answer()
        return _beside(found, own) if found.status == "error" else self._remembered(question, found)

    def _recalled(self, question: str, context: Context) -> list[Earlier]:
        """A question that is put again is not its own follow-up. A card that was made by hand counts as a turn."""
        earlier = [each for each in self._earlier if each.question != question]
        if context.previous and all(each.requests != context.previous for each in self._earlier):
            earlier.append(Earlier("", context.previous))
        return earlier[-_REMEMBERED:]

    def _remembered(self, question: str, found: Answer) -> Answer:
        requests = tuple(each.origin.request for each in found.reports if each.origin)
        drafts = (found.draft,) if found.draft and not requests else ()
        self._earlier = [*self._earlier, Earlier(question, requests or drafts, found.status == "needs_input")][
            -_REMEMBERED:
        ]
        return found


def _is_understood(found: Answer, context: Context) -> bool:
    """Also where the words were clear and the analysis itself lacks something, such as a spec: no model has that."""
    if found.status == "answered" or found.draft is None:
        return found.status == "answered"
    try:
        run((*context.tables, *found.new_tables), found.draft, context.conventions, today=context.today)
    except Problem as problem:
        return problem.message in found.text and found.draft.analysis != "sql"
    return False


def _beside(failure: Answer, own: Answer | None) -> Answer:
    """When the model fails, what the interpreter made of the question still helps."""
    if own is None or failure.reports:
        return failure
    return replace(
        failure, text=(*failure.text, *own.text), options=own.options, draft=own.draft, new_tables=own.new_tables
    )
