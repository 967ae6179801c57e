"""The rules of the diff, a file for each thing that they compare."""
