"""Rules on what Python sees of an op: its gradient and its names."""

from collections.abc import Iterator

from opdoc.schema.changes import Fact
from opdoc.schema.ops import Gradient, Op, PythonApi
from opdoc.schema.rules import RuleSet

gradient_rule = RuleSet[Fact]("gradient")
name_rule = RuleSet[Fact]("python")


@gradient_rule("gradient-removed", "warning")
def gradient_removed(old: Gradient, new: Gradient) -> Iterator[Fact]:
    """Training through the op now gets no gradient, or an error."""
    if old != new and (old == "registered" or new == "none"):
        yield Fact(old, new)


@gradient_rule("gradient-added", "info")
def gradient_added(old: Gradient, new: Gradient) -> Iterator[Fact]:
    """The op has gained a gradient function, or the mark that it has none."""
    if old != new and (new == "registered" or old == "none"):
        yield Fact(old, new)


def _only_in(first: Op, second: Op) -> list[str]:
    """An exported wrapper that a hand-written function replaces keeps its name."""
    mine, theirs = first.python or PythonApi(), second.python or PythonApi()
    kept = {_any_version(name) for name in theirs.public_names if name.count(".compat.") == 0}
    names = [mine.raw_op or "", *mine.exported]
    return [
        n
        for n in names
        if n and n not in (theirs.raw_op, *theirs.public_names) and _any_version(n) not in kept
    ]


def _any_version(name: str) -> str:
    return name.replace("tf.compat.v1.", "tf.")


@name_rule("python-name-removed", "warning")
def python_name_removed(old: Op, new: Op) -> Iterator[Fact]:
    """A name under which Python exported the op's wrapper no longer leads to it."""
    if names := _only_in(old, new):
        yield Fact(old=names)


@name_rule("python-name-added", "info")
def python_name_added(old: Op, new: Op) -> Iterator[Fact]:
    """Python exports the op's wrapper under a further name."""
    if names := _only_in(new, old):
        yield Fact(new=names)


@name_rule("python-argument-renamed", "warning")
def python_argument_renamed(old: Op, new: Op) -> Iterator[Fact]:
    """The wrapper takes an argument under another keyword."""
    if old.python and new.python and old.python.wrapper and new.python.wrapper:
        kept = {part.name for parts in (new.inputs, new.attrs) for part in parts}
        for name in (part.name for parts in (old.inputs, old.attrs) for part in parts if part.name in kept):
            if old.python_name(name) != new.python_name(name):
                yield Fact(old.python_name(name), new.python_name(name), value=name)
