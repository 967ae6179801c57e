"""Catalogs from and to protos, JSON and the bundled releases."""
