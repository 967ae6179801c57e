"""What a rule is. The diff, `check` and `explain` register theirs alike, and a docstring documents each."""

from collections.abc import Callable, Iterable, Iterator
from typing import Generic, Literal, NamedTuple, TypeVar

Severity = Literal["breaking", "warning", "info"]
SEVERITIES: tuple[Severity, ...] = ("breaking", "warning", "info")
Found = TypeVar("Found")


class Rule(NamedTuple, Generic[Found]):
    """`find` takes what its set of rules looks at, and yields facts."""

    id: str
    severity: Severity
    layer: str
    explanation: str
    find: Callable[..., Iterable[Found]]


class RuleSet(list[Rule[Found]]):
    """The rules that look at one kind of thing. Calling it gives the decorator that adds one."""

    def __init__(self, layer: str) -> None:
        self.layer = layer

    def __call__(
        self, id: str, severity: Severity
    ) -> Callable[[Callable[..., Iterable[Found]]], Rule[Found]]:
        def add(find: Callable[..., Iterable[Found]]) -> Rule[Found]:
            self.append(Rule(id, severity, self.layer, " ".join((find.__doc__ or "").split()), find))
            return self[-1]

        return add

    def apply(self, *subjects: object) -> Iterator[tuple[Rule[Found], Found]]:
        return ((rule, found) for rule in self for found in rule.find(*subjects))
