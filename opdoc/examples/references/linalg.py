"""Linear algebra. Eigenvectors and singular vectors are free in sign, so only the values are compared."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from opdoc.examples.references._numerics import gradient
from opdoc.examples.write.cookbook import reference, references


def _of_eigenvalues(function: Callable[[Any], Any], matrix: Any) -> Any:
    values, vectors = np.linalg.eig(matrix)
    return vectors * function(values) @ np.linalg.inv(vectors)


def _tridiagonal(upper: Any, main: Any, lower: Any) -> Any:
    return np.diag(upper[:-1], 1) + np.diag(main) + np.diag(lower[1:], -1)


@reference("CholeskyGrad BatchCholeskyGrad")
def cholesky_gradient(l: Any, grad: Any) -> Any:  # noqa: E741
    return gradient(lambda a: np.linalg.cholesky((a + a.T) / 2), l @ l.T, grad)


@reference("BandedTriangularSolve")
def banded_solve(matrix: Any, rhs: Any) -> Any:
    return np.linalg.solve(sum(np.diag(band[k:], -k) for k, band in enumerate(matrix)), rhs)


references(
    {
        "MatMul SparseMatMul": lambda a, b: a @ b,
        "BatchMatMul BatchMatMulV2 BatchMatMulV3": lambda x, y: x @ y,
        "Einsum": lambda inputs, equation: np.einsum(equation, *inputs),
        "Cross": lambda a, b: np.cross(a, b),
        "Cholesky BatchCholesky": lambda input: np.linalg.cholesky(input),
        "MatrixInverse BatchMatrixInverse": lambda input: np.linalg.inv(input),
        "MatrixDeterminant BatchMatrixDeterminant": lambda input: np.linalg.det(input),
        "LogMatrixDeterminant": lambda input: tuple(np.linalg.slogdet(input)),
        "MatrixSolve BatchMatrixSolve": lambda matrix, rhs: np.linalg.solve(matrix, rhs),
        "MatrixTriangularSolve BatchMatrixTriangularSolve": lambda matrix, rhs: np.linalg.solve(
            np.tril(matrix), rhs
        ),
        "MatrixSolveLs BatchMatrixSolveLs": lambda matrix, rhs: np.linalg.pinv(matrix) @ rhs,
        "MatrixExponential": lambda input: sum(
            np.linalg.matrix_power(input, n) / math.factorial(n) for n in range(20)
        ),
        "MatrixLogarithm": lambda input: _of_eigenvalues(np.log, input),
        "MatrixSquareRoot": lambda input: _of_eigenvalues(np.sqrt, input),
        "Svd BatchSvd": lambda input: np.linalg.svd(input, compute_uv=False),
        "SelfAdjointEigV2 BatchSelfAdjointEigV2": lambda input: np.linalg.eigvalsh(input),
        "Eig": lambda input: np.array(sorted(np.linalg.eigvals(input), key=abs)),
        "TridiagonalMatMul": lambda superdiag, maindiag, subdiag, rhs: (
            _tridiagonal(superdiag[0], maindiag[0], subdiag[0]) @ rhs
        ),
        "TridiagonalSolve": lambda diagonals, rhs: np.linalg.solve(_tridiagonal(*diagonals), rhs),
    }
)
