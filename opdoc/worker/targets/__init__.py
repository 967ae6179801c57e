"""One adapter for each target. Adding a module here adds the target everywhere.

An adapter imports its converter only inside its functions, since opdoc's own process reads its `TARGET`.
It has

- `TARGET`, a `Target`;
- `load()`, which imports what the others need but runs no op;
- `declared()`, the ops that the converter's own list names, or `None`;
- `convert(model)`, which gives a function from named arrays to named arrays, or raises. That function's
  attribute `delegated`, if true, says that TensorFlow's own kernels do the work.
"""

from __future__ import annotations

from typing import Any, Callable, Dict, NamedTuple

Runner = Callable[[Dict[str, Any]], Dict[str, Any]]


class Target(NamedTuple):
    """`script` is plain Python that converts the SavedModel `model`, and defines `run(inputs)`.

    Without `requirements`, the target is the installed TensorFlow's. Those named in `versions` are reported.
    The last three serve to predict a whole model: whether it folds constants with TensorFlow's own kernels,
    the ops that it absorbs when they are fed by the others of a pattern, and the dtypes that no input may
    have.
    """

    title: str
    about: str
    requirements: tuple[str, ...]
    versions: tuple[str, ...]
    script: str
    npm: tuple[str, ...] = ()
    environment: tuple[tuple[str, str], ...] = ()
    gigabytes: float = 2.5
    folds: bool = False
    fuses: tuple[tuple[str, ...], ...] = ()
    refused_inputs: tuple[str, ...] = ()


class Model(NamedTuple):
    """A SavedModel, with the signature to convert, its names, and a folder for what the converter writes."""

    folder: str
    signature: str
    tags: list[str]
    inputs: list[str]
    outputs: list[str]
    scratch: str


class UnsupportedError(Exception):
    """The converter names ops that it cannot translate."""

    def __init__(self, ops: list[str], state: str = "no") -> None:
        super().__init__(
            f"{'needs the Flex delegate for' if state == 'flex' else 'cannot convert'} {', '.join(ops)}"
        )
        self.ops, self.state = ops, state


def as_text(array: Any) -> Any:
    """For a runtime that takes strings as text, not as bytes."""
    if array.dtype != object:
        return array
    text = array.copy()
    text.flat = [item.decode() for item in array.flat]
    return text
