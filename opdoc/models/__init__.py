"""Users' models, and the errors that they raise."""
