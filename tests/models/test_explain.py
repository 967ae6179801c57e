import json
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from opdoc.catalog import releases
from opdoc.catalog.lookup import squash
from opdoc.models.explain.causes import explain
from opdoc.render.wording.diagnoses import message
from tests.support import SHARED, in_tensorflow, needs_shared, opdoc, opdoc_json, refusal, write

PROVOKE = """
import json, tensorflow as tf
raw, errors = tf.raw_ops, []

def load(**node):
    with tf.Graph().as_default():
        tf.import_graph_def(tf.compat.v1.GraphDef(node=[{"name": "n", **node}]))

def in_session():
    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        session.run(raw.Cholesky(input=tf.ones([1, 1], tf.half)))

def gradient():
    with tf.GradientTape() as tape:
        tape.watch(x := tf.constant(1.0))
        y = raw.IgammaGradA(a=x, x=x)
    tape.gradient(y, x)

for provoke in (
    lambda: load(op="CompareAndBitpack"),
    lambda: load(op="Placeholder"),
    lambda: raw.Acos(x=tf.constant(1)),
    lambda: raw.MatMul(a=tf.ones([1, 1], tf.uint8), b=tf.ones([1, 1], tf.uint8)),
    in_session,
    lambda: tf.function(lambda x: raw.Lu(input=x), jit_compile=True)(tf.eye(2)),
    tf.function(lambda: raw.BatchMatrixInverse(input=tf.eye(2))),
    gradient,
    lambda: raw.AssignAdd(ref=1, value=1),
    lambda: raw.DepthToSpace(input=tf.ones([1, 4, 1, 1]), block_size=2, data_format="NCHW"),
    tf.function(lambda: raw.MirrorPad(input=[1], paddings=[[0, 0]], mode="FOO")),
):
    try:
        provoke()
    except Exception as error:
        errors.append(f"{type(error).__name__}: {error}")
print(json.dumps(errors))
"""
EXPECTED = [
    ("CompareAndBitpack", "unknown-op", "1.15 to 2.5"),
    ("Placeholder", "missing-attr", ""),
    ("Acos", "dtype-not-allowed", "2.8 to 2.11"),
    ("MatMul", "no-kernel", ""),
    ("Cholesky", "no-kernel", ""),
    ("Lu", "no-xla-kernel", ""),
    ("BatchMatrixInverse", "deprecated-op", ""),
    ("IgammaGradA", "no-gradient", ""),
    ("AssignAdd", "ref-op-eager", ""),
    ("DepthToSpace", "no-kernel", ""),
    ("MirrorPad", "attr-value", ""),
]
MANGLE = {
    "as it is": str,
    "filled": lambda text: textwrap.fill(text, 50),
    "wrapped within words": lambda text: "\n".join(text[at : at + 23] for at in range(0, len(text), 23)),
    "in JSON": lambda text: json.dumps({"message": text}),
    "by a logger": lambda text: textwrap.indent(
        textwrap.fill(text, 40), "2026-01-02 03:04:05,678 ERROR [api] "
    ),
    "by any prefix": lambda text: textwrap.indent(textwrap.fill(text, 40), "pod/web-1 says "),
    "in colour": lambda text: text.replace(" ", " \x1b[31m"),
}


def summary(text):
    return [(found.op, found.cause, releases.spans(found.releases)) for found in explain(text)]


@pytest.fixture(scope="module")
def errors():
    return json.loads(in_tensorflow(PROVOKE))


@pytest.mark.parametrize("mangle", MANGLE.values(), ids=MANGLE)
def test_real_errors(errors, mangle):
    assert [summary(mangle(error)) for error in errors] == [[expected] for expected in EXPECTED]


def test_a_whole_log_gives_each_error_once(errors):
    log = "\nINFO all is well\n".join(errors * 3)
    assert [found["op"] for found in opdoc_json("explain", "-", "--json", input=log)["diagnoses"]] == [
        op for op, *_ in EXPECTED
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Op type not registered 'ApproxTo", ("ApproxTopK", "unknown-op", "2.10 to 2.22")),
        (
            "NodeDef mentions attr 'grad_a' not in Op<name=MatMul; sig",
            ("MatMul", "unknown-attr", "2.16 to 2.22"),
        ),
        ("Value for attr 'T' of int32 is not in the list of al", (None, "dtype-not-allowed", "")),
        ("ValueError: callback pyfunc_0 is not found", ("PyFunc", "python-callback", "")),
    ],
)
def test_an_error_that_was_cut_short(text, expected):
    assert summary(text) == [expected]


def test_files_are_read_and_a_missing_one_is_named(tmp_path):
    logs = [write(tmp_path / f"{op}.log", f"Op type not registered '{op}'") for op in ("MatMul", "matmul")]
    first, second = opdoc_json("explain", *logs, "--json")["diagnoses"]
    assert ("only some ops" in first["message"], "MatMul exists" in second["message"]) == (True, True)
    assert "does not exist" in refusal("explain", tmp_path / "absent.log")


def test_other_text_is_not_recognised():
    done = opdoc("explain", "ZeroDivisionError: division by zero")
    assert (done.returncode, "not recognised" in done.stdout) == (1, True)


@needs_shared
def test_the_errors_of_older_releases():
    found = {path.stem: summary(path.read_text()) for path in (SHARED / "errors").glob("*.txt")}
    assert all(len(diagnoses) == 1 for diagnoses in found.values())
    assert found["unknown-attr"] == [("MaxPool", "unknown-attr", "2.4 to 2.22")]
    assert found["no-kernel-graph"] == [("Range", "no-kernel", "2.18 to 2.22")]


@given(st.data())
def test_any_splice_of_errors_names_only_ops_that_it_holds(errors, data):
    pieces = data.draw(
        st.lists(st.tuples(st.sampled_from(errors), st.integers(0, 300), st.integers(0, 200)), max_size=4)
    )
    text = "\n".join(error[start : start + size] for error, start, size in pieces)
    for found in explain(text):
        assert found.op is None or (squash(found.op)[:2] in squash(text) and found.op in message(found))
