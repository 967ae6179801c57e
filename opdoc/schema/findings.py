"""What stands against a model, and what an error means: facts, which `render` words."""

from typing import Literal, NamedTuple

from opdoc.schema.ops import Source, Value
from opdoc.schema.rules import Severity

Settings = tuple[tuple[str, Value], ...]
Caveat = Literal["no-kernels", "no-gpu-build", "custom-ops", "other-graphs", "no-versions"]
How = Literal[
    "", "wrong-type", "below-minimum", "unknown-dtype", "refused", "ignored", "mistyped",
    "falls-back", "pinned", "only-when-loaded",
]  # fmt: skip


class Problem(NamedTuple):
    """One cause.

    `how` tells a rule's ways apart, and `settings` are the values of attrs that are to blame.
    """

    rule: str = ""
    severity: Severity | None = None
    how: How = ""
    attr: str | None = None
    value: Value | None = None
    settings: Settings = ()
    device: str | None = None
    at_default: bool = False


class Finding(NamedTuple):
    """`releases` are those in which these nodes run, and for a warning, run without that warning."""

    op: str
    problem: Problem
    nodes: tuple[str, ...]
    releases: tuple[str, ...]

    @property
    def severity(self) -> Severity:
        return self.problem.severity or "breaking"


class Verdict(NamedTuple):
    kind: str
    against: Source
    device: str
    findings: list[Finding]
    compatible_releases: tuple[str, ...]
    ops: dict[str, int]
    caveats: list[Caveat]


class Diagnosis(NamedTuple):
    """`releases` are those in which the failing thing works, and `allowed` those whose definition allows it.

    `op` is `None` if the text does not name it.
    """

    op: str | None
    cause: str
    releases: tuple[str, ...] = ()
    settings: Settings = ()
    device: str | None = None
    allowed: tuple[str, ...] = ()
    library: str | None = None
