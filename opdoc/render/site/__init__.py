"""The Haddock-like site, built by MkDocs with Material."""
