"""Running ops."""
