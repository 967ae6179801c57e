"""The only code that imports TensorFlow.

It runs in a process of its own, under any interpreter from Python 3.7 on, and imports nothing
from the rest of opdoc. Messages hold built-in types only.
"""
