"""The frozen structs that the layers pass to each other."""
