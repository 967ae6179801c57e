"""Reductions, scans, segments, counts and searches."""

from collections.abc import Callable
from typing import Any

import numpy as np

from opdoc.examples.references._numerics import gradient
from opdoc.examples.write.cookbook import Reference, reference, references

Reduce = Callable[..., Any]


def _along(reduce: Reduce) -> Reference:
    return lambda input, reduction_indices, keep_dims: reduce(
        input, axis=tuple(reduction_indices.flat), keepdims=keep_dims
    )


def _segments(reduce: Reduce) -> Reference:
    def by_segment(data: Any, segment_ids: Any, indices: Any = ..., num_segments: Any = None) -> Any:
        count = segment_ids.max() + 1 if num_segments is None else num_segments
        groups = [data[indices][segment_ids == segment] for segment in range(count)]
        return np.array(
            [reduce(group, axis=0) if len(group) else np.zeros(data.shape[1:]) for group in groups]
        )

    return by_segment


def _segment_gradients(name: str, reduce: Reduce) -> dict[str, Reference]:
    def dense(grad: Any, indices: Any, segment_ids: Any, output_dim0: Any) -> Any:
        zeros = np.zeros((output_dim0, *grad.shape[1:]))
        return gradient(lambda data: _segments(reduce)(data, segment_ids, indices), zeros, grad)

    def sparse(grad: Any, indices: Any, segment_ids: Any, dense_output_dim0: Any) -> Any:
        used = np.unique(indices)
        return dense(grad, indices, segment_ids, dense_output_dim0)[used], used

    return {f"SparseSegment{name}Grad": dense, f"SparseSegment{name}GradV2": sparse}


def _sum_over_root(group: Any, axis: int) -> Any:
    return group.sum(axis) / np.sqrt(len(group))


def _search(side: Any) -> Reference:
    return lambda sorted_inputs, values: [
        np.searchsorted(row, wanted, side) for row, wanted in zip(sorted_inputs, values, strict=True)
    ]


@reference("TopK TopKV2 ApproxTopK")
def top_k(input: Any, k: Any) -> Any:
    indices = np.argsort(-input, kind="stable")[..., :k]
    return np.take_along_axis(input, indices, -1), indices


@reference("HistogramFixedWidth")
def histogram(values: Any, value_range: Any, nbins: Any) -> Any:
    return np.histogram(np.clip(values, *value_range), int(nbins), tuple(value_range))[0]


@reference("IsotonicRegression")
def decreasing_fit(input: Any) -> Any:
    size = len(input)
    return [
        min(max(input[start : end + 1].mean() for end in range(i, size)) for start in range(i + 1))
        for i in range(size)
    ]


references(
    {
        "Sum": _along(np.sum),
        "Prod": _along(np.prod),
        "Mean": _along(np.mean),
        "Max": _along(np.max),
        "Min": _along(np.min),
        "All": _along(np.all),
        "Any": _along(np.any),
        "EuclideanNorm": _along(np.linalg.norm),
        "ArgMax": lambda input, dimension: input.argmax(dimension),
        "ArgMin": lambda input, dimension: input.argmin(dimension),
        "Cumsum": lambda x, axis: x.cumsum(axis),
        "Cumprod": lambda x, axis: x.cumprod(axis),
        "CumulativeLogsumexp": lambda x, axis: np.log(np.exp(x).cumsum(axis)),
        "SegmentSum SegmentSumV2 UnsortedSegmentSum "
        "SparseSegmentSum SparseSegmentSumWithNumSegments": _segments(np.sum),
        "SegmentProd SegmentProdV2 UnsortedSegmentProd": _segments(np.prod),
        "SegmentMax SegmentMaxV2 UnsortedSegmentMax": _segments(np.max),
        "SegmentMin SegmentMinV2 UnsortedSegmentMin": _segments(np.min),
        "SegmentMean SparseSegmentMean SparseSegmentMeanWithNumSegments": _segments(np.mean),
        "SparseSegmentSqrtN SparseSegmentSqrtNWithNumSegments": _segments(_sum_over_root),
        **_segment_gradients("Sum", np.sum),
        **_segment_gradients("Mean", np.mean),
        **_segment_gradients("SqrtN", _sum_over_root),
        "Bincount": lambda arr, size, weights: np.bincount(arr, weights, size),
        "DenseBincount": lambda input, size, weights: np.bincount(input, weights, size),
        "RaggedBincount": lambda splits, values, size: [
            np.bincount(row, minlength=size) for row in np.split(values, splits[1:-1])
        ],
        "SparseBincount": lambda indices, values, dense_shape, size: [
            np.bincount(values[indices[:, 0] == row], minlength=size) for row in range(dense_shape[0])
        ],
        "Bucketize": lambda input, boundaries: np.digitize(input, boundaries),
        "LowerBound": _search("left"),
        "UpperBound": _search("right"),
        "InTopK InTopKV2": lambda predictions, targets, k: [
            np.sum(row > row[target]) < k for row, target in zip(predictions, targets, strict=True)
        ],
        "NthElement": lambda input, n: np.sort(input)[..., n],
        "L2Loss": lambda t: np.sum(t**2) / 2,
    }
)
