import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.render.links import broken_links
from tests.support import (
    VERSION,
    graph,
    in_tensorflow,
    node,
    opdoc,
    opdoc_json,
    refusal,
    require,
    tool,
    write,
)

RECIPES = """
from opdoc.recipes import Call, recipe, reference

recipe("Acme>Triple")(lambda op: Call(op, x=[1.0, -2.0]))
reference("Acme>Triple")(lambda x: 3 * x)
"""


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    path = tmp_path_factory.mktemp("my lib") / "acme.so"
    code = "from tensorflow import sysconfig as c; print(*c.get_compile_flags(), *c.get_link_flags())"
    source, flags = Path(__file__).with_name("triple.cc"), in_tensorflow(code).split()
    subprocess.run(
        [tool("g++"), "-shared", "-fPIC", "-w", "-DNDEBUG", source, "-o", path, *flags], check=True
    )
    return path


def test_a_compiled_op_gets_a_site_of_its_own(library, tmp_path):
    options = [
        "--load-library",
        library,
        "--only-custom",
        "--recipes",
        write(tmp_path / "recipes.py", RECIPES),
    ]
    done = opdoc("build", *options, cwd=tmp_path)
    assert f"1 op page for TensorFlow {VERSION} + acme; examples: 1 verified" in done.stdout, done.stderr
    (entry,) = json.loads((tmp_path / "site/doc-index.json").read_text())
    assert entry["module"] == "acme"
    assert "What to triple." in (tmp_path / "site" / entry["link"].partition("#")[0]).read_text("utf-8")
    assert broken_links(tmp_path / "site") == []
    (example,) = opdoc_json("examples", *options, "--json")["examples"]
    assert "numpy" in example["checks"]
    cases = {case["id"]: case for case in opdoc_json("cases", *options, "--json")["cases"]}
    assert cases["Acme>Triple/edge/nan-first"]["outputs"][0]["value"] == ["nan", -6.0]
    assert in_tensorflow(example["code"], cwd=library.parent) == example["stdout"]


def test_a_compiled_op_is_found_run_diffed_and_checked(library, tmp_path):
    load = ["--load-library", library]
    assert opdoc_json("search", "triple", "--json", *load)[0]["name"] == "Acme>Triple"
    assert opdoc_json("run", "Acme>Triple", "x=2", "--json", *load)["outputs"][0]["value"] == 6
    changes = opdoc_json("diff", "2.22", "installed", "--format", "json", *load)["changes"]
    assert [(change["op"], change["rule"]) for change in changes] == [("Acme>Triple", "op-added")]
    model = write(tmp_path / "model", graph(node("Acme>Triple", inputs=["x"])))
    assert (opdoc("check", model).returncode, opdoc("check", model, *load).returncode) == (1, 0)


def test_what_cannot_be_loaded(tmp_path):
    assert "no such file" in refusal("dump", "--load-library", tmp_path / "absent.so")
    assert "no such module" in refusal("dump", "--import", "absent_module")
    assert "failed" in refusal("dump", "--load-library", write(tmp_path / "text.so", "no library"))


def test_tensorflow_text(tmp_path):
    name = "OPDOC_TEST_TEXT_ENVIRONMENT"
    environment = require(os.environ.get(name), f"{name}, the path of an environment with tensorflow-text")
    done = opdoc("build", environment, "--import", "tensorflow_text", "--only-custom", "-o", tmp_path)
    assert done.returncode == 0, done.stderr
    ops = {op["name"]: op for op in json.loads((tmp_path / "catalog.json").read_text())["ops"]}
    assert (len(ops), ops["CaseFoldUTF8"]["category"]) == (38, "tensorflow_text")
    assert any(name.startswith("TFText>") for name in ops)
    assert "Verified on" in (tmp_path / "ops/CaseFoldUTF8.html").read_text("utf-8")
    assert broken_links(tmp_path) == []
