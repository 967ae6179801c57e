"""Started by path, since the interpreter that has TensorFlow need not have opdoc."""

import importlib
import os
import sys
import types

if __name__ == "__main__":
    if sys.version_info < (3, 7):  # noqa: UP036
        sys.exit("opdoc needs Python 3.7 or later there")
    folder = os.path.dirname(os.path.abspath(__file__))
    sys.path = [entry for entry in sys.path if os.path.realpath(entry) != os.path.realpath(folder)]
    package = types.ModuleType("opdoc_worker")
    package.__path__ = [folder]
    sys.modules[package.__name__] = package
    importlib.import_module("opdoc_worker.serve").main()
