"""A request while it is being put together."""

from dataclasses import dataclass, field, replace
from typing import Any

from calc_tools.analyses.declaration import AnyAnalysis, Parameter
from calc_tools.assistant.interpreter.clauses import Clause
from calc_tools.assistant.interpreter.mentions import Mention
from calc_tools.assistant.interpreter.scene import Scene
from calc_tools.model.request import Condition, Grouping, Request


@dataclass(eq=False)
class Draft:
    analysis: AnyAnalysis
    clause: Clause
    scene: Scene
    heads: list[Mention]  # the words that asked for it
    earlier: Request | None = None  # the request that a follow-up changes
    params: dict[str, Any] = field(default_factory=dict)
    where: list[Condition] = field(default_factory=list)
    by: list[Grouping] = field(default_factory=list)
    tested: list[Mention] = field(default_factory=list)  # columns that a threshold is about

    def parameter(self, name: str) -> Parameter | None:
        return next((each for each in self.analysis.parameters if each.name == name), None)

    def put(self, parameter: Parameter, value: Any) -> None:
        if not parameter.many:
            self.params[parameter.name] = value
        elif value not in self.params.setdefault(parameter.name, []):
            self.params[parameter.name].append(value)

    def is_open(self, parameter: Parameter) -> bool:
        return parameter.many or parameter.name not in self.params

    def cued(self, mention: Mention, kind: str = "cue") -> list[Parameter]:
        """This analysis's parameters that a word names."""
        names = [each.parameter for each in mention.get(kind, ()) if each.analysis == self.analysis.name]
        return [parameter for name in names if (parameter := self.parameter(name))]

    def mentions(self, *kinds: str) -> list[Mention]:
        """The clause's own, then those that other clauses handed over."""
        return self.clause.having(*kinds) + [each for each in self.clause.borrowed if each.has(*kinds)]

    def use(self, *mentions: Mention) -> None:
        self.clause.used.update(mentions)

    def copy(self, **changes: Any) -> "Draft":
        return replace(self, params=self.params | changes, where=list(self.where), by=list(self.by))

    def request(self, **changes: Any) -> Request:
        context, table = self.scene.context, self.scene.table
        in_view = bool(context.tables) and context.tables[0] is table
        return Request(
            analysis=self.analysis.name,
            table=table.name or None,
            params=self.params | changes,
            where=tuple(dict.fromkeys(self.where)),
            by=tuple(dict.fromkeys(self.by)),
            selection=context.selected_rows if in_view else (),
        )
