"""What a file of recipes, given with `--recipes`, imports."""

from opdoc.examples.call import Call
from opdoc.examples.cookbook import Skip, recipe, reference
from opdoc.examples.snippet import Code

__all__ = ["Call", "Code", "Skip", "recipe", "reference"]
