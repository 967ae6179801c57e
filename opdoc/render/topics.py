"""The titles of the categories, and the sections of the contents that they stand in."""

from typing import NamedTuple

CUSTOM, OTHER, APART = "Custom ops", "Other ops", "Not for use in models"

_SECTIONS = {
    "Tensors and mathematics": {
        "array": "Arrays: shapes, slices, joins, gathers and padding",
        "math": "Mathematics: arithmetic, comparisons, reductions and segments",
        "linalg": "Linear algebra: decompositions, solvers and inverses",
        "special_math": "Special functions: Bessel functions and integrals",
        "spectral": "Spectral: Fourier transforms",
        "bitwise": "Bitwise: logic and shifts on integers",
        "string": "Strings: splitting, matching, hashing and Unicode",
        "set": "Sets: union, intersection and difference",
        "count": "Counting: bin counts with sparse results",
    },
    "Sparse, ragged and composite tensors": {
        "sparse": "Sparse tensors: indices, values and a dense shape",
        "sparse_csr_matrix": "CSR matrices: sparse linear algebra",
        "ragged": "Ragged tensors: rows of different lengths",
        "list": "Tensor lists: lists held in a variant",
        "map": "Tensor maps: dictionaries held in a variant",
        "optional": "Optionals: a value, or none",
        "composite_tensor": "Composite tensors: extension types as variants",
    },
    "Machine learning": {
        "nn": "Neural networks: convolution, pooling, activations and losses",
        "training": "Optimisers: one update step on variables",
        "rnn": "Recurrent cells: LSTM and GRU",
        "cudnn_rnn": "cuDNN RNNs: recurrent networks on a GPU",
        "ctc": "CTC: connectionist temporal classification",
        "candidate_sampling": "Candidate sampling: classes for sampled losses",
        "uniform_quant": "Uniform quantization: arithmetic on scaled integers",
        "boosted_trees": "Boosted trees: ensembles and quantiles",
        "clustering": "Clustering: k-means and nearest neighbours",
        "sdca": "SDCA: a solver for linear models",
    },
    "Random numbers": {
        "random": "Random: seeded by attrs",
        "stateless_random": "Stateless random: seeded by an input",
        "stateful_random": "Stateful random: drawn from a generator's variable",
    },
    "State and control": {
        "resource_variable": "Resource variables: the variables of TensorFlow 2",
        "state": "Ref variables: the variables of TensorFlow 1",
        "lookup": "Lookup tables: keys to values",
        "data_flow": "Data flow: queues, stacks, tensor arrays and accumulators",
        "functional": "Functions: calls, conditions and loops",
        "control_flow": "Control flow: switches, merges and frames",
        "script": "Python callbacks: calls back into the interpreter",
    },
    "Input and output": {
        "dataset": "Datasets: the core of tf.data, and iterators",
        "experimental_dataset": "More datasets: further sources and transformations",
        "io": "Files: readers, checkpoints and file names",
        "parsing": "Parsing: examples, CSV and raw bytes",
        "proto": "Protocol buffers: encoding and decoding",
        "image": "Images: codecs, resizing, colour and boxes",
        "audio": "Audio: WAV and spectrograms",
        "checkpoint": "Checkpoint remapping: warm starts with a new vocabulary",
        "summary": "Summary writers: event files for TensorBoard",
        "logging": "Logging: printing, assertions and summaries",
        "debug": "Debugging: watching tensors",
    },
    "Devices and distribution": {
        "collective": "Collectives: reductions and broadcasts across devices",
        "nccl": "NCCL: collectives on GPUs",
        "sendrecv": "Send and receive: tensors between devices",
        "batch": "Batching: requests joined at serving time",
        "rpc": "RPC: calls between processes",
        "dtensor": "DTensor: tensors sharded over a mesh",
        "tpu": "TPU: replication, feeds and embeddings",
        "xla": "XLA: the compiler's own operations",
        "tensorrt": "TensorRT: optimised engines",
    },
    OTHER: {
        "risc": "RISC: an experimental reduced set of ops",
        "other": "Other: ops that belong to no family",
    },
    APART: {
        "internal": "Internal ops: inserted by TensorFlow's own graph rewrites",
        "test": "Test ops: fixtures of TensorFlow's own tests",
    },
}
SECTION_ORDER = (CUSTOM, *_SECTIONS)


class Topic(NamedTuple):
    category: str
    section: str
    title: str
    blurb: str


TOPICS = {
    category: Topic(category, section, *text.split(": "))
    for section, categories in _SECTIONS.items()
    for category, text in categories.items()
}


def topic(category: str, custom: bool = False) -> Topic:
    if custom:
        return Topic(category, CUSTOM, category, "")
    return TOPICS.get(category) or Topic(category, OTHER, category.replace("_", " ").capitalize(), "")
