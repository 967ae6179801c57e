"""What was measured of ops on the deployment targets."""

from typing import Literal

from msgspec import Struct

from opdoc.schema.cases import Tensor

State = Literal["yes", "partial", "flex", "no", "wrong", "untested"]
STATES: tuple[State, ...] = ("yes", "partial", "flex", "wrong", "no", "untested")
RUNS: tuple[State, ...] = ("yes", "partial")


class Form(Struct, frozen=True, omit_defaults=True):
    """How a case is made into a model.

    `constant` are the inputs that are not fed. With `split`, complex tensors cross its boundary as two real
    ones.
    """

    constant: tuple[str, ...] = ()
    split: bool = False


class Mismatch(Struct, frozen=True):
    """A case that ran and gave another answer. `wanted` and `got` are the first output that differs."""

    case: str
    form: Form
    wanted: Tensor
    got: Tensor
    message: str = ""


class Support(Struct, frozen=True):
    """One op on one target. `state` is for its usual call, whose dtype is `dtype`.

    `dtypes` has a state for each dtype of the data, and `settings` for each other `attr=value` that was
    tried. `constants` are the inputs that must be constant, and `otherwise` the state if they are not.
    `folds` says whether it converts where all its inputs are constant. `failing` are the edge cases and
    whole graphs that do not convert or run. `cause` is the converter's, and `declared` whether its own list
    names the op.
    """

    op: str
    target: str
    state: State
    dtypes: dict[str, State] = {}
    notes: tuple[str, ...] = ()
    differences: tuple[Mismatch, ...] = ()
    dtype: str | None = None
    settings: dict[str, State] = {}
    constants: tuple[str, ...] = ()
    otherwise: State | None = None
    folds: State | None = None
    failing: dict[str, State] = {}
    cause: str = ""
    declared: bool | None = None


class Measured(Struct, frozen=True):
    """A target as it was measured. `declared` are the ops on its own list, if it has one."""

    name: str
    versions: dict[str, str]
    declared: tuple[str, ...] | None = None


class SupportResults(Struct, frozen=True):
    """What `opdoc measure` and `opdoc support` wrote."""

    schema_version: int
    targets: tuple[Measured, ...]
    support: tuple[Support, ...]


def setting_key(name: str, value: object) -> str:
    return f"{name}={str(value).lower() if isinstance(value, bool) else value}"
