"""A module for each command: its options, and calls into the layers below. It loads only when it runs."""
