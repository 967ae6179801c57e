"""XLA's own operations."""

import numpy as np

from opdoc.examples.write.cookbook import references

references(
    {
        "XlaSort": lambda input: np.sort(input),
        "XlaKeyValueSort": lambda keys, values: (np.sort(keys), values[np.argsort(keys)]),
        "XlaEinsum": lambda a, b, equation: np.einsum(equation, a, b),
        "XlaDynamicSlice": lambda input, start_indices, size_indices: input[
            tuple(map(slice, start_indices, start_indices + size_indices))
        ],
        "XlaSvd": lambda a: np.linalg.svd(a, compute_uv=False),
        "XlaSelfAdjointEig": lambda a: np.linalg.eigvalsh(a),
        "XlaSharding XlaSetBound": lambda input: input,
    }
)
