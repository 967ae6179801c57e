"""Finding ops by name, meaning, type and filter.

Whatever can be worked out beforehand is in the index, which the browser loads too. `query`,
`ranking` and `types` have a twin in `templates/assets/search.js`, and a test holds them equal.
"""
