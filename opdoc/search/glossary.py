"""What the words in ops' names mean, in the words that people search with."""

# A word, or run of words, of a name; then other words for it.
_ENTRIES = """
abs absolute value magnitude | acos arccos inverse cosine | acosh arccosh inverse hyperbolic cosine
add addition plus sum | all every logical and | any logical or | apply optimizer update step
argmax index position largest maximum | argmin index position smallest minimum
asin arcsin inverse sine | asinh arcsinh inverse hyperbolic sine | assert check condition
assign set write update variable | asstring format convert number text
atan arctan inverse tangent | atanh arctanh inverse hyperbolic tangent | avg average mean
backprop gradient backward derivative | bandpart triangular upper lower triangle tril triu
batchnorm normalization normalize | bincount count occurrences histogram frequency
bitcast reinterpret view bits | bucketize bin digitize discretize | case switch branch
cast convert change dtype type astype float int integer
backpropinput transposed transpose deconvolution | ceil ceiling round up | checknumerics nan infinity detect
clipbyvalue clamp limit range | concat concatenate join combine append | conj conjugate
const constant literal | conv convolution convolve | cos cosine | cosh hyperbolic cosine
crop cut | cumprod cumulative running product | cumsum cumulative running prefix sum
decode parse read load | determinant det | diag diagonal | div divide division quotient
editdistance levenshtein | eig eigenvalue eigenvector eigendecomposition
einsum einstein summation contraction
encode write serialize | equal compare equality same | erf error function | euclideannorm l2 length magnitude
exp exponential | expanddims unsqueeze add insert axis dimension | fft fourier transform
fill full constant | floor round down | gather take select lookup index pick embedding
grad gradient backward derivative | greater compare larger | identity copy | if conditional branch cond
ifft inverse fourier transform | imag imaginary | inv reciprocal inverse | inverse invert
irfft inverse real fourier transform | isinf infinity infinite check | isnan nan check
join concatenate | jpeg jpg | less compare smaller | lgamma log gamma | linspace evenly spaced
listdiff set difference setdiff | log logarithm natural ln
lower lowercase | lowerbound searchsorted binary search
lrn local response normalization | lstm recurrent rnn | gru recurrent rnn
matchingfiles glob list pattern | matmul matrix multiply multiplication dot product gemm
max maximum largest | maximum max larger | mean average | min minimum smallest | minimum min smaller
mod modulo modulus remainder | mul multiply multiplication product times | multinomial categorical sample
neg negate negative negation | nonmaxsuppression nms | normal gaussian | pack stack
pad padding | pool pooling downsample | populationcount popcount count bits | pow power exponent raise
print log debug | prod product multiply | pyfunc python callback
random sample generate numbers | range arange sequence
rank ndim number dimensions | regex regexp regular expression pattern | relu rectified linear activation
reshape flatten change shape | resize scale rescale upsample interpolate | restore load checkpoint
reverse flip | rfft real fourier transform | rint round nearest integer | roll shift rotate circular
rsqrt reciprocal inverse square root | save write checkpoint | select where choose conditional ternary
shuffle permute randomly | sigmoid logistic activation | sin sine | sinh hyperbolic sine
size count number elements | solve linear system equations
solvels least squares lstsq | split divide chunk tokenize
sqrt square root | squeeze remove drop axis dimension | stopgradient detach freeze | string text
strip trim whitespace | sub subtract subtraction minus difference | substr substring | sum total add
svd singular value decomposition | tan tangent | tanh hyperbolic tangent activation | tile repeat replicate
tonumber parse convert | topk largest highest sort | transpose permute swap axes dimensions
unique distinct remove duplicates deduplicate dedupe | unpack unstack | upper uppercase
upperbound searchsorted binary search | var variable | where nonzero indices true | while loop
"""

MEANINGS = {
    word: tuple(meaning)
    for word, *meaning in map(str.split, _ENTRIES.replace("\n", "|").strip("|").split("|"))
}
STOP_WORDS = tuple(
    """a an are as at be by can do does for from get how i in into is it its me my of on op operation ops
    that the their this to two using what which with""".split()  # noqa: SIM905
)
