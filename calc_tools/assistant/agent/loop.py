"""One question's way through a model: calls, their results, and a checked reply."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from calc_tools.assistant.agent.grounding import MadeUp
from calc_tools.assistant.agent.link import Link
from calc_tools.assistant.agent.privacy import is_category, named_labels
from calc_tools.assistant.agent.prompt import opening_turns
from calc_tools.assistant.agent.results import Earlier
from calc_tools.assistant.agent.sentences import Sentences, Withheld
from calc_tools.assistant.agent.toolbox import Outcome, Toolbox
from calc_tools.assistant.agent.turns import Call, Reply, Tool, Turn, compact
from calc_tools.assistant.agent.wording import Names, holds_number, holds_verdict
from calc_tools.assistant.answer import Answer, Context, Status, Step
from calc_tools.model.message import Message, Shown, Translator, msg
from calc_tools.model.problem import NeedsInput, Problem, Progress
from calc_tools.workspace.results import makes_table

MOST_STEPS = 8
_MOST_CALLS = 12  # in one step
_MOST_FAILED_STEPS = 3
_LONGEST_PREFACE = 200  # characters
_DETAIL = ((60, 4), (30, 2), (10, 1), (4, 0))  # columns of a table and earlier questions, as the context allows
_NOT_DONE = msg("The model found no way to answer this. Put it in other words, or choose an analysis from the list.")
_PARTLY_DONE = msg(
    "The model could not do all that it set out to, so these results may answer only part of the question."
)


@dataclass(frozen=True)
class Watcher:
    """Follows a run. `explanation` gets all sentences that stand so far, and none when they are taken back."""

    step: Callable[[Step], object] = lambda step: None
    explanation: Callable[[Sequence[str]], object] = lambda sentences: None


class Run:
    def __init__(
        self,
        link: Link,
        question: str,
        context: Context,
        earlier: Sequence[Earlier],
        watcher: Watcher,
        progress: Progress,
    ) -> None:
        self._link, self._watcher, self._progress = link, watcher, progress
        self._toolbox = Toolbox(question, context, earlier, progress)
        self._table_count = len(self._toolbox.tables)  # those that calls make are told of in their results
        self._turns: list[Turn] = []
        self._trace: list[Step] = []
        self._unmended: dict[str, Outcome] = {}  # by tool
        self._reply: Sentences | None = None
        self._is_cut_short = False

    def answer(self) -> Answer:
        try:
            self._converse()
        except Problem as failure:
            self._watcher.explanation(())
            return self._answer("error", [failure.message])
        outcomes = sorted(self._unmended.values(), key=lambda each: not isinstance(each.problem, MadeUp))
        trouble = next((each for each in outcomes if each.problem and self._is_fit_to_show(each.problem.message)), None)
        said = [trouble.problem.message] if trouble and trouble.problem else []
        if trouble and (trouble.is_final or isinstance(trouble.problem, MadeUp)):
            return self._answer("needs_input", said, trouble)
        if self._toolbox.reports or self._toolbox.to_save or (self._reply and self._reply.references):
            cautions = [_PARTLY_DONE, *said] if outcomes or self._is_cut_short else []
            return self._answer("answered", [*cautions, *self._passed_over()])
        asks = (
            self._reply
            and self._reply.passed
            and self._reply.passed[-1].endswith(("?", "？", "か。", "ください。", "주세요."))
        )
        if asks or (trouble and isinstance(trouble.problem, NeedsInput)):
            return self._answer("needs_input", said, trouble)
        return self._answer("declined", said or [_NOT_DONE])

    def _passed_over(self) -> list[Message]:
        """A model that drops "line B" gives a true figure for other rows than were asked for."""
        toolbox = self._toolbox
        asked = "".join(
            each.origin.request.model_dump_json(exclude={"table"}) for each in toolbox.reports if each.origin
        )
        columns = [each for table in toolbox.tables[: self._table_count] for each in table.columns if is_category(each)]
        unused = [label for each in columns if each.name not in asked for label in named_labels(each, toolbox.question)]
        text = msg("The question names {labels}, but the model did not limit the rows to that. Check the conditions.")
        return [text.fill(labels=tuple(dict.fromkeys(unused)))] if unused and asked else []

    def _converse(self) -> None:
        has_retried, failed_steps = False, 0
        for _ in range(MOST_STEPS):
            context = self._toolbox.context
            say = Translator(context.language, context.conventions.rounding)
            sentences = Sentences(self._toolbox.results, Names(context.tables), say, self._watcher.explanation)
            reply = self._next_reply(sentences)
            if reply.calls:
                self._watcher.explanation(())
                outcomes = self._carry_out(reply.calls)
                failed_steps += all(each.failed for each in outcomes)
                is_stuck = all(each.is_repeat for each in outcomes) or failed_steps == _MOST_FAILED_STEPS
                if is_stuck or any(each.is_final for each in outcomes):
                    return
                continue
            sentences.take(reply.text, is_whole=True)
            if not reply.text.strip() and not self._toolbox.reports:  # Ollama swallows a call that it cannot read
                sentences.fault = "it was empty, or no call of a listed tool"
            if not sentences.fault:
                self._reply = sentences
                return
            self._watcher.explanation(())
            self._note(Step("refused", msg("The model's words were withheld"), sentences.fault))
            if has_retried:
                return
            has_retried = True
            self._turns.append(Turn("user", self._second_try(sentences.fault)))
        self._is_cut_short = True

    def _next_reply(self, sentences: Sentences) -> Reply:
        """Words that will not be shown are not waited for, unless they may be a preface to native calls."""

        def follow(words: str) -> None:
            sentences.take(words)
            if sentences.fault and (not self._link.is_native or len(words) > _LONGEST_PREFACE):
                raise Withheld(words)

        try:
            return self._link.send(*self._fitted(), self._progress, self._sent, follow)
        except Withheld as withheld:
            return Reply(str(withheld))

    def _second_try(self, fault: str) -> str:
        if not self._toolbox.reports:
            return f"Your reply was withheld: {fault}. Call a tool now, or ask the user a question without numbers."
        example = f"{{r{len(self._toolbox.reports)}.verdict}}"
        return f"Your reply was withheld: {fault}. Give values and verdicts only as placeholders, such as {example}"

    def _fitted(self) -> tuple[list[Turn], list[Tool]]:
        """The fullest prompt that the context holds, or else the barest."""
        toolbox = self._toolbox
        for columns, earlier in _DETAIL:
            lists_all = columns > 10 and all(len(each.columns) <= columns for each in toolbox.tables)
            turns = [
                *opening_turns(toolbox, self._table_count, columns, min(earlier, len(toolbox.earlier))),
                *self._turns,
            ]
            tools = toolbox.tools(lists_all)
            if self._link.room_left(turns, tools) >= 0:
                return turns, tools
        while len(toolbox.offered) > 1 and self._link.room_left(turns, tools) < 0:
            toolbox.offered.pop()
            tools = toolbox.tools(False)
        return turns, tools

    def _carry_out(self, calls: Sequence[Call]) -> list[Outcome]:
        """Every call is answered, failed ones too: services refuse a history in which one is not."""
        self._is_cut_short |= len(calls) > _MOST_CALLS
        calls = calls[:_MOST_CALLS]
        self._turns.append(Turn("assistant", calls=tuple(calls)))
        outcomes = []
        for call in calls:
            self._progress(0)
            outcomes.append(outcome := self._toolbox.call(call))
            self._turns.append(Turn("tool", compact(outcome.told), (call,)))
            detail = f"{call.name} {compact(call.arguments)}\n→ {json.dumps(outcome.told, ensure_ascii=False)}"
            self._note(Step("refused" if outcome.failed else "done", outcome.title, detail))
        # A later result mends a slip. Only the same tool mends what the user might have to supply.
        succeeded = {
            call.name for call, each in zip(calls, outcomes, strict=True) if not each.failed and not each.is_repeat
        }
        self._unmended = {
            name: each
            for name, each in self._unmended.items()
            if name not in succeeded and (not succeeded or isinstance(each.problem, MadeUp))
        } | {call.name: each for call, each in zip(calls, outcomes, strict=True) if each.failed}
        return outcomes

    def _sent(self, body: str) -> None:
        self._note(Step("sent", msg("Asking {model}", model=self._link.provider.model), body))

    def _note(self, step: Step) -> None:
        self._trace.append(step)
        self._watcher.step(step)

    def _is_fit_to_show(self, shown: Shown) -> bool:
        """Kenzan's messages quote what was wrong, and here that is the model's text."""
        if isinstance(shown, Message | tuple):
            return all(map(self._is_fit_to_show, shown.args.values() if isinstance(shown, Message) else shown))
        names = Names(self._toolbox.tables)
        if not isinstance(shown, str) or names.is_known(shown) or shown in self._toolbox.question:
            return True
        return not holds_number(names.without(shown)) and not holds_verdict(shown)

    def _answer(self, status: Status, text: Sequence[Message], trouble: Outcome | None = None) -> Answer:
        toolbox, reply = self._toolbox, self._reply
        reports = list(toolbox.reports)
        for reference in reply.references if reply else ():  # an earlier figure gets a card of today's data
            report = toolbox.results.reports[reference.result]
            if report not in reports and not makes_table(toolbox.results.requests[reference.result]):
                reports.append(report)
        draft = trouble.draft if trouble else None
        requests = [each.origin.request for each in reports if each.origin] + ([draft] if draft else [])
        typed = toolbox.typed
        is_used = typed is not None and any(
            each.table == typed.name or typed.name in str(each.params.get("query", "")) for each in requests
        )
        return Answer(
            status,
            tuple(text),
            tuple(reports),
            (typed,) if typed is not None and is_used else (),
            draft=draft,
            export=toolbox.format,
            model=self._link.provider.model,
            explanation=tuple(reply.passed) if reply else (),
            to_save=toolbox.to_save,
            trace=tuple(self._trace),
        )
