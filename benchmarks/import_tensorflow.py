"""The baseline of the commands."""

import tensorflow  # noqa: F401
