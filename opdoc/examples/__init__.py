"""Verified examples: snippets made from signatures and recipes, run, and checked."""
