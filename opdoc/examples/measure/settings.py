"""How examples are run."""

from pathlib import Path
from typing import NamedTuple

from opdoc.schema.devices import Device


class Settings(NamedTuple):
    device: Device = Device()
    dtypes: bool = False
    xla: bool = False
    recipes: tuple[Path, ...] = ()
    seconds: float = 30
    megabytes: int = 8192
