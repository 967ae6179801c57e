"""What a file of recipes, given with `--recipes`, imports."""

from opdoc.examples.write.call import Call
from opdoc.examples.write.cookbook import Skip, recipe, reference
from opdoc.examples.write.snippet import Code

__all__ = ["Call", "Code", "Skip", "recipe", "reference"]
