"""Compatibility: diffs and histories of the op API, model checks, and errors explained."""
