import html
import json
import re

import pytest

from opdoc.signature import haskell, native
from tests.support import SHARED, needs_shared, opdoc, table


@pytest.mark.parametrize(
    "text",
    [
        "Assign :: TensorType T => Ref T -> Tensor T -> Ref T",
        "Pack :: TensorType T => [Tensor T] -> Tensor T",
        "Save :: TensorTypes T => Tensor string -> Tensor string -> TensorList T -> ()",
        "Unique :: (TensorType T, OneOf [int32, int64] out_idx) => Tensor T -> (Tensor T, Tensor out_idx)",
        "While :: TensorTypes T => (cond: func) -> (body: func) -> TensorList T -> TensorList T",
        "NoOp :: ()",
    ],
)
def test_native(catalog, text):
    assert native.signature(catalog.by_name[text.split()[0]]).text == text


def test_a_class_stands_only_for_exactly_its_dtypes(catalog):
    assert native.signature(catalog.by_name["Softmax"], short=True).text.startswith(
        "Softmax :: Floating T =>"
    )
    assert "OneOf [" in native.signature(catalog.by_name["Abs"], short=True).text


@pytest.mark.parametrize(
    ("op", "text"),
    [
        ("LogicalNot", "logicalNot :: Tensor v'1 Bool -> Tensor Build Bool"),
        (
            "Softmax",
            "softmax :: forall v'1 t. OneOf '[Word16, Double, Float] t => Tensor v'1 t -> Tensor Build t",
        ),
        ("Where", "where' :: forall v'1 t. OneOf"),
        (
            "QueueSize",
            "queueSize :: forall m'. MonadBuild m' => Tensor Ref ByteString -> m' (Tensor Value Int32)",
        ),
        (
            "While",
            "while :: forall v'1 t m'. (MonadBuild m', TensorTypes t) => Function -> Function -> TensorList",
        ),
    ],
)
def test_haskell(catalog, op, text):
    plain, primed = haskell.signatures(catalog.by_name[op])
    assert plain.text.startswith(text)
    assert (primed.name, "OpParams -> " in primed.text) == (plain.name + "'", True)


@needs_shared
def test_the_haskell_site_has_every_entry_of_the_bindings(tmp_path):
    opdoc("build", SHARED / "ops-2.3.0.pb", "--style", "haskell", "-o", tmp_path)
    entries = json.loads((tmp_path / "doc-index.json").read_text())
    found = {
        (entry["name"], html.unescape(re.sub("<[^>]*>", "", entry["display_html"]))) for entry in entries
    }
    expected = {(name, text) for name, _, text in table(SHARED / "haddock" / "signatures-2.3.0.tsv")}
    assert len(expected) == 2688
    assert expected <= found
