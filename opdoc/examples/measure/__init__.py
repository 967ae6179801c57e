"""Running snippets, and judging what they did."""
