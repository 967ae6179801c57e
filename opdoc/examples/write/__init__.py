"""From a signature and a recipe to the text of a snippet."""
