"""Run any cataloged op by name, in a worker process.

>>> with Session() as session:
...     session.run("AddV2", x=[1, 2], y=[3, 4])["z"]
array([4, 6], dtype=int32)
"""

from opdoc.base.errors import OpdocError, OpError
from opdoc.runtime.results import Handle, Result
from opdoc.runtime.session import Session

__all__ = ["Handle", "OpError", "OpdocError", "Result", "Session"]
