"""The pages of the Haddock-like site."""
