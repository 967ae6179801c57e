"""What changed in the ops between two sources, and over the releases."""
