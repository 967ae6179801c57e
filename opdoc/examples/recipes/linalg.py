"""Linear algebra."""

from opdoc.examples.call import Call
from opdoc.examples.cookbook import calls, recipe
from opdoc.model import Op

calls({"MatMul": dict(a=[[1.0, 2.0], [3.0, 4.0]], b=[[5.0, 6.0], [7.0, 8.0]])})


@recipe("Cholesky MatrixInverse MatrixDeterminant MatrixSquareRoot BatchMatrixInverse")
def positive_definite(op: Op) -> Call:
    return Call(op, input=[[4.0, 2.0], [2.0, 3.0]])
