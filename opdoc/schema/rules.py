"""What a rule of the diff is, and what it reports."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from msgspec import Struct

Severity = Literal["breaking", "warning", "info"]
Layer = Literal["definition", "kernel", "gradient", "python"]
SEVERITIES: tuple[Severity, ...] = ("breaking", "warning", "info")
LAYERS: tuple[Layer, ...] = ("definition", "kernel", "gradient", "python")


class Change(Struct, frozen=True):
    op: str
    rule: str
    severity: Severity
    layer: Layer
    message: str


class Rule(NamedTuple):
    """`find` takes what its layer compares, and yields the words that follow the op's name."""

    id: str
    severity: Severity
    layer: Layer
    explanation: str
    find: Callable[..., Iterator[str]]

    def change(self, op: str, words: str) -> Change:
        return Change(op, self.id, self.severity, self.layer, f"{op}: {words}")


class RuleSet(list[Rule]):
    """The rules that look at one kind of thing. Calling it gives the decorator that adds one."""

    def __init__(self, layer: Layer) -> None:
        self.layer = layer

    def __call__(self, id: str, severity: Severity) -> Callable[[Callable[..., Iterator[str]]], Rule]:
        def add(find: Callable[..., Iterator[str]]) -> Rule:
            self.append(Rule(id, severity, self.layer, " ".join((find.__doc__ or "").split()), find))
            return self[-1]

        return add

    def apply(self, op: str, *subjects: object) -> Iterator[Change]:
        return (rule.change(op, words) for rule in self for words in rule.find(*subjects))
