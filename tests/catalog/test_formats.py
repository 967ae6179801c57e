import json
import random

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from opdoc.catalog import formats, normalize, protos, releases
from opdoc.render.site.pages.indexes import schema_json
from tests.support import OPS, ROOT, SHARED, needs_shared, op_from, opdoc, opdoc_json, refusal, write


@needs_shared
def test_an_old_op_list_survives_json_byte_for_byte(tmp_path):
    opdoc("dump", SHARED / "ops-2.3.0.pb", "-o", tmp_path / "ops.json")
    opdoc("dump", tmp_path / "ops.json", "-o", tmp_path / "ops.pb")
    assert (tmp_path / "ops.pb").read_bytes() == (SHARED / "ops-2.3.0.pb").read_bytes()


@pytest.mark.parametrize(
    "attr",
    [
        'type: "float" default_value { f: -inf }',
        'type: "float" default_value { f: 3.4028235e38 }',
        r'type: "string" default_value { s: "\377\000" }',
        'type: "int" default_value { s: "of another type" } minimum: 3',
        'type: "shape" default_value { shape { dim { size: -1 name: "batch" } } }',
        'type: "list(shape)" default_value { list { shape { unknown_rank: true } shape { } } }',
        'type: "tensor" default_value { tensor { dtype: DT_INT32 int_val: 1 } }',
        'type: "func" default_value { func { name: "f" attr { key: "T" value { b: true } } } }',
        'type: "type" default_value { type: 77 } allowed_values { list { } }',
        'type: "list(int)" default_value { }',
    ],
)
def test_odd_attrs_survive_json(tmp_path, attr):
    text = f'op {{ name: "Odd" attr {{ name: "a" {attr} }} control_output: "c" }}'
    document = formats.encode(formats.read_catalog(write(tmp_path / "odd", text)), "json")
    json.loads(document, parse_constant=pytest.fail)
    restored = formats.encode(formats.read_catalog(write(tmp_path / "odd.json", document.decode())), "pb")
    assert protos.from_binary("OpList", restored) == protos.from_text("OpList", text)


@given(st.floats(width=32, allow_nan=False), st.binary(max_size=8))
def test_any_default_is_restored(number, data):
    proto = protos.new("OpDef")
    proto.attr.add(name="f", type="float").default_value.f = number
    proto.attr.add(name="s", type="list(string)").default_value.list.s.append(data)
    assert normalize.op_to_proto(normalize.op_from_proto(proto)) == proto


def test_roles_and_unknown_layers():
    op = op_from(
        'name: "X" input_arg { name: "x" type_attr: "T" number_attr: "N" } attr { name: "T" type: "type" } '
        'attr { name: "N" type: "int" } attr { name: "k" type: "int" } '
        'attr { name: "e" type: "float" default_value { f: 0.0001 } }'
    )
    assert [attr.role for attr in op.attrs] == ["inferred", "inferred", "required", "optional"]
    assert (op.inputs[0].arity, op.attrs[3].default) == ("list", 0.0001)
    assert (op.kernels, op.gradient, op.python) == (None, None, None)


@pytest.mark.parametrize("format", ["pbtxt", "json"])
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: f"Ops of our library\n\n{text}".encode(),
    ],
    ids=["bom", "utf-16 crlf", "utf-16 without bom", "title"],
)
def test_a_file_saved_another_way_reads_the_same(tmp_path, format, save):
    clean = formats.read_catalog(write(tmp_path / "clean", OPS))
    (tmp_path / "other").write_bytes(save(formats.encode(clean, format).decode()))
    assert formats.read_catalog(tmp_path / "other").ops == clean.ops


BINARY = protos.to_binary(protos.from_text("OpList", OPS))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "does not exist"),
        (b"", "is empty"),
        (BINARY[:-9], "cut short"),
        (OPS[:-30].encode(), "cut short"),
        (random.Random(0).randbytes(500), "another kind of file"),
        (b"node { name: 'a' op: 'Const' }", "line 1"),
        (b'{"schema_version": 1, "ops": [', "cut short"),
        (b'{"name": "package"}', "not an opdoc catalog"),
        (b'{"schema_version": 99}', "upgrade opdoc"),
        (b"op { name: 'X' input_arg { name: 'x' type_attr: 'T' } }", "not defined"),
        (b"op {" * 5000, "limit of 100"),
        (b'{"a":' * 100_000, "nests too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_one_line(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "ops").write_bytes(content)
    assert cause in refusal("dump", tmp_path / "ops", "-o", tmp_path / "out.json")
    assert not (tmp_path / "out.json").exists()


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(300 << 20)
    assert "limit of 256 MB" in refusal("dump", tmp_path / "huge")


def test_of_a_history_the_last_revision_counts(tmp_path):
    write(tmp_path / "Scale.pbtxt", OPS + OPS.replace("0.1", "2.5"))
    assert [op["attrs"][1]["default"] for op in opdoc_json("dump", tmp_path)["ops"][:1]] == [2.5]


@pytest.mark.parametrize("name", ["catalog", "op", "examples"])
def test_the_published_schemas_are_current(name):
    assert (ROOT / "docs" / "schema" / f"{name}.json").read_bytes() == schema_json(name)


def test_real_output_meets_the_schemas(installed):
    document = opdoc_json("dump")
    jsonschema.validate({**document, "ops": document["ops"][::9]}, json.loads(schema_json("catalog")))
    jsonschema.validate(opdoc_json("show", "While", "--json"), json.loads(schema_json("op")))
    assert "site-packages" not in json.dumps(document)


def test_files_of_format_1_still_open(tmp_path):
    stored = ROOT / "tests" / "stored"
    done = opdoc("build", stored / "catalog-1.json", "--examples", stored / "examples-1.json", "-o", tmp_path)
    assert "1 verified" in done.stdout
    assert (
        formats.encode(formats.read_catalog(stored / "catalog-1.json"), "json")
        == (stored / "catalog-1.json").read_bytes()
    )


def test_the_bundle_holds_every_release_without_prose(catalog):
    assert list(releases.sources()) == ["1.15", *(f"2.{minor}" for minor in range(23))]
    bundled = releases.catalog("2.22")
    assert not any(op.summary or op.description for op in bundled.ops)
    assert [(op.name, op.gradient, op.python) for op in bundled.ops] == [
        (op.name, op.gradient, op.python) for op in catalog.ops
    ]
    assert releases.pack(map(releases.catalog, releases.sources())) == releases.BUNDLE.read_bytes()
