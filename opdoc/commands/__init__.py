"""The commands: options, and calls into the layers below. Each imports what is heavy only when it runs."""
