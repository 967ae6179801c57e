"""Sparse and ragged tensors, by way of dense ones and lists."""

from typing import Any

import numpy as np

from opdoc.examples.write.cookbook import Reference, reference, references


def _dense(indices: Any, values: Any, shape: Any, default: Any = 0) -> Any:
    dense = np.full(shape, default, values.dtype)
    dense[tuple(indices.T)] = values
    return dense


def _sparse(dense: Any) -> Any:
    return np.argwhere(dense), dense[dense != 0], dense.shape


def _ragged(rows: list[Any]) -> Any:
    return np.cumsum([0, *map(len, rows)]), np.concatenate(rows)


def _with_dense(combine: np.ufunc) -> Reference:
    return lambda sp_indices, sp_values, dense: combine(sp_values, dense[tuple(sp_indices.T)])


def _with_sparse(combine: np.ufunc) -> Reference:
    def combined(a_indices: Any, a_values: Any, a_shape: Any, b_indices: Any, b_values: Any) -> Any:
        indices = np.unique(np.concatenate([a_indices, b_indices]), axis=0)
        dense = combine(_dense(a_indices, a_values, a_shape), _dense(b_indices, b_values, a_shape))
        return indices, dense[tuple(indices.T)]

    return combined


def _reductions(name: str, combine: np.ufunc) -> dict[str, Reference]:
    def reduced(input_indices: Any, input_values: Any, input_shape: Any, reduction_axes: Any) -> Any:
        return combine.reduce(_dense(input_indices, input_values, input_shape), tuple(reduction_axes))

    def kept_sparse(input_indices: Any, input_values: Any, input_shape: Any, reduction_axes: Any) -> Any:
        return _sparse(reduced(input_indices, input_values, input_shape, reduction_axes))

    return {name: reduced, f"{name}Sparse": kept_sparse}


@reference("SparseSoftmax")
def softmax(sp_indices: Any, sp_values: Any) -> Any:
    rows, powers = sp_indices[:, 0], np.exp(sp_values)
    return powers / np.bincount(rows, powers)[rows]


@reference("SparseSplit")
def split(split_dim: Any, indices: Any, values: Any, shape: Any, num_split: int) -> Any:
    parts = [
        _sparse(part) for part in np.array_split(_dense(indices, values, shape), num_split, int(split_dim))
    ]
    return tuple(part[field] for field in range(3) for part in parts)


@reference("RaggedTensorToTensor")
def padded(shape: Any, values: Any, default_value: Any, row_partition_tensors: Any) -> Any:
    rows = np.split(values, row_partition_tensors[0][1:-1])
    return [[*row, *[default_value] * (shape[1] - len(row))] for row in rows]


@reference("RaggedTensorToSparse")
def ragged_to_sparse(rt_nested_splits: Any, rt_dense_values: Any) -> Any:
    lengths = np.diff(rt_nested_splits[0])
    indices = [[i, j] for i, length in enumerate(lengths) for j in range(length)]
    return indices, rt_dense_values, [len(lengths), lengths.max()]


references(
    {
        "SparseToDense": lambda sparse_indices, output_shape, sparse_values, default_value: _dense(
            sparse_indices, sparse_values, output_shape, default_value
        ),
        "SparseDenseCwiseAdd": _with_dense(np.add),
        "SparseDenseCwiseMul": _with_dense(np.multiply),
        "SparseDenseCwiseDiv": _with_dense(np.divide),
        "SparseAdd": _with_sparse(np.add),
        "SparseSparseMaximum": _with_sparse(np.maximum),
        "SparseSparseMinimum": _with_sparse(np.minimum),
        **_reductions("SparseReduceSum", np.add),
        **_reductions("SparseReduceMax", np.maximum),
        "SparseTensorDenseAdd": lambda a_indices, a_values, a_shape, b: (
            _dense(a_indices, a_values, a_shape) + b
        ),
        "SparseTensorDenseMatMul": lambda a_indices, a_values, a_shape, b: (
            _dense(a_indices, a_values, a_shape) @ b
        ),
        "SparseReorder": lambda input_indices, input_values, input_shape: _sparse(
            _dense(input_indices, input_values, input_shape)
        )[:2],
        "SparseReshape": lambda input_indices, input_shape, new_shape: (
            np.transpose(np.unravel_index(np.ravel_multi_index(input_indices.T, input_shape), new_shape)),
            new_shape,
        ),
        "SparseSlice": lambda indices, values, shape, start, size: _sparse(
            _dense(indices, values, shape)[tuple(map(slice, start, start + size))]
        ),
        "SparseConcat": lambda indices, values, shapes, concat_dim: _sparse(
            np.concatenate(list(map(_dense, indices, values, shapes)), concat_dim)
        ),
        "SparseFillEmptyRowsGrad RaggedFillEmptyRowsGrad": lambda reverse_index_map, grad_values: (
            grad_values[reverse_index_map],
            np.delete(grad_values, reverse_index_map).sum(),
        ),
        "SetSize": lambda set_indices, set_values, set_shape: [
            len(set(set_values[set_indices[:, 0] == row])) for row in range(set_shape[0])
        ],
        "DenseCountSparseOutput": lambda values: _sparse(
            np.array([np.bincount(row, minlength=values.max() + 1) for row in values])
        ),
        "RaggedRange": lambda starts, limits, deltas: _ragged(list(map(np.arange, starts, limits, deltas))),
        "RaggedGather": lambda params_nested_splits, params_dense_values, indices: _ragged(
            [np.split(params_dense_values, params_nested_splits[0][1:-1])[i] for i in indices]
        ),
    }
)
