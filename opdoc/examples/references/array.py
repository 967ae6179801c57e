"""Shapes, slices, gathers, scatters, padding and diagonals."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from opdoc.examples.references._numerics import gradient
from opdoc.examples.write.cookbook import Reference, reference, references


def _slices(*bounds: Any) -> tuple[slice, ...]:
    return tuple(map(slice, *bounds))


def _replaced(array: Any, where: Any, values: Any) -> Any:
    result = np.array(array)
    result[where] = values
    return result


def _scatter(combine: np.ufunc) -> Reference:
    def scattered(tensor: Any, indices: Any, updates: Any) -> Any:
        result = tensor.copy()
        combine.at(result, tuple(indices.T), updates)
        return result

    return scattered


def _diagonal(matrix: Any, k: Any) -> Any:
    return np.eye(matrix.shape[0], matrix.shape[1], int(k), dtype=bool)


@reference("Unique UniqueV2")
def unique(x: Any) -> Any:
    return unique_with_counts(x)[:2]


@reference("UniqueWithCounts UniqueWithCountsV2")
def unique_with_counts(x: Any) -> Any:
    items = x.tolist()
    firsts = [item for i, item in enumerate(items) if item not in items[:i]]
    return firsts, [firsts.index(item) for item in items], [items.count(item) for item in firsts]


@reference("ExtractImagePatches ExtractVolumePatches")
def patches(ksizes: Any, images: Any = None, input: Any = None) -> Any:
    source = input if images is None else images
    windows = sliding_window_view(source, (*ksizes[:-1], source.shape[-1]))
    return windows.reshape(*windows.shape[: source.ndim - 1], -1)


@reference("SpaceToDepth")
def space_to_depth(input: Any, block_size: int) -> Any:
    steps = range(block_size)
    return np.concatenate([input[:, i::block_size, j::block_size] for i in steps for j in steps], -1)


@reference("DepthToSpace")
def depth_to_space(input: Any, block_size: int) -> Any:
    batch, height, width, _ = input.shape
    blocks = input.reshape(batch, height, width, block_size, block_size, -1)
    return blocks.swapaxes(2, 3).reshape(batch, height * block_size, width * block_size, -1)


@reference("SpaceToBatch SpaceToBatchND")
def space_to_batch(input: Any, paddings: Any, block_size: int = 0, block_shape: Any = ()) -> Any:
    rows, columns = list(block_shape) or [block_size] * 2
    padded = np.pad(input, [(0, 0), *paddings, (0, 0)])
    return np.concatenate([padded[:, i::rows, j::columns] for i in range(rows) for j in range(columns)])


@reference("BatchToSpace BatchToSpaceND")
def batch_to_space(input: Any, block_size: int = 0, block_shape: Any = ()) -> Any:
    rows, columns = list(block_shape) or [block_size] * 2
    _, height, width, depth = input.shape
    blocks = input.reshape(rows, columns, -1, height, width, depth)
    return blocks.transpose(2, 3, 0, 4, 1, 5).reshape(-1, height * rows, width * columns, depth)


references(
    {
        "Identity Snapshot GuaranteeConst DebugGradientIdentity EnsureShape StopGradient PreventGradient "
        "RefIdentity DebugGradientRefIdentity": lambda input: input,
        "DeepCopy": lambda x: x,
        "CheckNumerics CheckNumericsV2": lambda tensor: tensor,
        "IdentityN": lambda input: tuple(input),
        "Shape": lambda input: list(input.shape),
        "ShapeN": lambda input: tuple(item.shape for item in input),
        "Size": lambda input: input.size,
        "Rank": lambda input: input.ndim,
        "ZerosLike": lambda x: np.zeros_like(x),
        "OnesLike": lambda x: np.ones_like(x),
        "Empty": lambda shape: np.zeros(shape),
        "Reshape QuantizedReshape": lambda tensor, shape: tensor.reshape(shape),
        "ExpandDims": lambda input, dim: np.expand_dims(input, int(dim)),
        "Squeeze": lambda input: input.squeeze(),
        "Transpose": lambda x, perm: x.transpose(perm),
        "ConjugateTranspose": lambda x, perm: x.transpose(perm).conj(),
        "BroadcastTo": lambda input, shape: np.broadcast_to(input, shape),
        "BroadcastArgs": lambda s0, s1: list(np.broadcast_shapes(tuple(s0), tuple(s1))),
        "Fill": lambda dims, value: np.full(dims, value),
        "Range": lambda start, limit, delta: np.arange(start, limit, delta),
        "LinSpace": lambda start, stop, num: np.linspace(start, stop, num),
        "OneHot": lambda indices, depth, on_value, off_value: np.where(
            indices[..., None] == np.arange(depth), on_value, off_value
        ),
        "Concat": lambda values, concat_dim: np.concatenate(values, int(concat_dim)),
        "ConcatV2": lambda values, axis: np.concatenate(values, int(axis)),
        "ConcatOffset": lambda concat_dim, shape: tuple(
            (np.cumsum(shape, 0) - shape) * (np.arange(len(shape[0])) == concat_dim)
        ),
        "Pack": lambda values, axis: np.stack(values, axis),
        "Unpack": lambda value, axis: tuple(np.moveaxis(value, axis, 0)),
        "Split": lambda value, num_split, split_dim: tuple(np.split(value, num_split, int(split_dim))),
        "SplitV": lambda value, size_splits, split_dim: tuple(
            np.split(value, size_splits.cumsum()[:-1], int(split_dim))
        ),
        "Tile": lambda input, multiples: np.tile(input, multiples),
        "Slice": lambda input, begin, size: input[_slices(begin, begin + size)],
        "StridedSlice": lambda input, begin, end, strides: input[_slices(begin, end, strides)],
        "StridedSliceGrad": lambda shape, begin, end, strides, dy: _replaced(
            np.zeros(shape), _slices(begin, end, strides), dy
        ),
        "TensorStridedSliceUpdate": lambda input, begin, end, strides, value: _replaced(
            input, _slices(begin, end, strides), value
        ),
        "StridedSliceAssign": lambda ref, begin, end, strides, value: _replaced(
            ref, _slices(begin, end, strides), value
        ),
        "Reverse": lambda tensor, dims: np.flip(tensor, tuple(np.flatnonzero(dims))),
        "ReverseV2": lambda tensor, axis: np.flip(tensor, tuple(axis)),
        "ReverseSequence": lambda input, seq_lengths: [
            [*row[:length][::-1], *row[length:]] for row, length in zip(input, seq_lengths, strict=True)
        ],
        "Roll": lambda input, shift, axis: np.roll(input, int(shift), int(axis)),
        "Pad PadV2": lambda input, paddings, constant_values=0: np.pad(
            input, paddings, constant_values=constant_values
        ),
        "MirrorPad": lambda input, paddings, mode: np.pad(input, paddings, mode.lower()),
        "MirrorPadGrad": lambda input, paddings, mode: gradient(
            lambda x: np.pad(x, paddings, mode.lower()), np.zeros(input.shape - paddings.sum(1)), input
        ),
        "Gather GatherV2": lambda params, indices, axis=0: params.take(indices, int(axis)),
        "GatherNd": lambda params, indices: params[tuple(indices.T)],
        "ScatterNd": lambda indices, updates, shape: _scatter(np.add)(np.zeros(shape), indices, updates),
        "ScatterNdNonAliasingAdd": lambda input, indices, updates: _scatter(np.add)(input, indices, updates),
        "TensorScatterAdd": _scatter(np.add),
        "TensorScatterSub": _scatter(np.subtract),
        "TensorScatterMax": _scatter(np.maximum),
        "TensorScatterMin": _scatter(np.minimum),
        "TensorScatterUpdate": lambda tensor, indices, updates: _replaced(tensor, tuple(indices.T), updates),
        "Where": lambda input: np.argwhere(input),
        "ListDiff": lambda x, y: (x[~np.isin(x, y)], np.flatnonzero(~np.isin(x, y))),
        "InvertPermutation": lambda x: np.argsort(x),
        "UnravelIndex": lambda indices, dims: np.array(np.unravel_index(indices, dims)),
        "Diag MatrixDiag MatrixDiagV2 MatrixDiagV3 BatchMatrixDiag": lambda diagonal, k=0: np.diag(
            diagonal, int(k)
        ),
        "DiagPart MatrixDiagPart MatrixDiagPartV2 MatrixDiagPartV3 BatchMatrixDiagPart": lambda input, k=0: (
            input.diagonal(int(k))
        ),
        "MatrixSetDiag MatrixSetDiagV2 MatrixSetDiagV3 BatchMatrixSetDiag": lambda input, diagonal, k=0: (
            _replaced(input, _diagonal(input, k), diagonal)
        ),
        "MatrixBandPart BatchMatrixBandPart": lambda input, num_lower, num_upper: np.triu(
            np.tril(input, int(num_upper)), -int(num_lower)
        ),
        "DataFormatDimMap": lambda x, src_format, dst_format: [dst_format.index(src_format[i]) for i in x],
        "DataFormatVecPermute": lambda x, src_format, dst_format: [
            x[src_format.index(name)] for name in dst_format
        ],
    }
)
