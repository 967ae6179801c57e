"""What NumPy and PyTorch call the common ops, where TensorFlow has no function of that name."""

# Their names, and then the ops, the closest first.
_ENTRIES = """
where: SelectV2 Where | nonzero argwhere flatnonzero: Where | masked_fill: SelectV2
masked_select: Where GatherV2 | inv inverse: MatrixInverse | det: MatrixDeterminant
slogdet: LogMatrixDeterminant | solve: MatrixSolve | lstsq: MatrixSolveLs
solve_triangular: MatrixTriangularSolve | eigh eigvalsh: SelfAdjointEigV2 | eigvals: Eig
dot mm matmul linear addmm: MatMul BatchMatMulV2 | bmm: BatchMatMulV2 | outer: Mul MatMul
norm: EuclideanNorm | concatenate cat hstack vstack append: ConcatV2 | stack: Pack | unbind: Unpack
chunk array_split: Split SplitV | view flatten ravel: Reshape | unsqueeze newaxis: ExpandDims
permute swapaxes moveaxis t: Transpose | expand: BroadcastTo | flip fliplr flipud: ReverseV2 | narrow: Slice
tril triu: MatrixBandPart | take index_select take_along_axis embedding: GatherV2
scatter index_put put: TensorScatterUpdate | scatter_add index_add: TensorScatterAdd UnsortedSegmentSum
diagonal: MatrixDiagPartV3 | eye identity: MatrixDiagV3 | astype to type float long half: Cast
clip clamp: ClipByValue | around: Round | trunc: TruncateDiv Floor | sum: Sum | mean average: Mean
prod: Prod | max amax: Max | min amin: Min | all: All | any: Any | absolute fabs: Abs | power: Pow
subtract: Sub | multiply: Mul | divide true_divide div: RealDiv | floor_divide: FloorDiv
remainder mod: FloorMod | fmod: Mod | negative: Neg | conjugate: Conj | arcsin: Asin | arccos: Acos
arctan: Atan | arctan2: Atan2 | arcsinh: Asinh | arccosh: Acosh | arctanh: Atanh | eq: Equal | ne: NotEqual
gt: Greater | ge: GreaterEqual | lt: Less | le: LessEqual | isclose allclose: ApproximateEqual | arange: Range
full zeros ones: Fill | numel: Size | ndim dim: Rank | detach: StopGradient | clone copy: Identity
digitize: Bucketize | histogram histc: HistogramFixedWidth | setdiff1d: ListDiff
kthvalue partition: NthElement | rand random uniform: RandomUniform | randn normal: RandomStandardNormal
randint: RandomUniformInt | randperm permutation shuffle: RandomShuffle | choice: Multinomial | expit: Sigmoid
gammaln: Lgamma | convolve conv1d conv2d: Conv2D
conv_transpose1d conv_transpose2d deconv deconvolution: Conv2DBackpropInput
conv_transpose3d: Conv3DBackpropInputV2 | max_pool1d max_pool2d: MaxPool | avg_pool1d avg_pool2d: AvgPool
adaptive_avg_pool2d: Mean AvgPool | batch_norm batchnorm2d: FusedBatchNormV3
unfold im2col: ExtractImagePatches | interpolate upsample: ResizeBilinear ResizeNearestNeighbor
pixel_shuffle: DepthToSpace | pixel_unshuffle: SpaceToDepth
cross_entropy cross_entropy_loss nll_loss: SparseSoftmaxCrossEntropyWithLogits | nms: NonMaxSuppressionV3
roi_align: CropAndResize | bitwise_not: Invert | bitwise_left_shift: LeftShift
bitwise_right_shift: RightShift
"""
OPS = {
    name.replace("_", ""): tuple(ops.split())
    for names, _, ops in (entry.partition(":") for entry in _ENTRIES.replace("\n", "|").split("|"))
    for name in names.split()
}
