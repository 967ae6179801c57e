"""Linear algebra."""

import numpy as np

from opdoc.examples.cookbook import references

references(
    {
        "MatMul": lambda a, b: a @ b,
        "MatrixInverse BatchMatrixInverse": lambda input: np.linalg.inv(input),
    }
)
