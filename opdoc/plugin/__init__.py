"""All that knows MkDocs: the hooks, the frame and the standalone build."""
