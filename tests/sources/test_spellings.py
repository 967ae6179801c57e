"""Sources as people write, save and pipe them."""

import gzip
import json
import os
import re
import subprocess

import pytest

from opdoc import load_catalog
from tests.support import COMMAND, OPS, ROOT, graph, node, opdoc, opdoc_json, refusal, write

SCRIPT = '#!/bin/sh\ntouch "$RAN"\n'
SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "title": lambda text: f"What our team keeps\n\n{text}".encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize(
    ("file", "source", "text"),
    [
        ("ops.pbtxt", "ops.pbtxt", SCRIPT),
        ("ops", "ops", SCRIPT + OPS),
        ("history/bin/python", "history", SCRIPT),
        ("ops.json/bin/python", "ops.json", SCRIPT),
    ],
    ids=range(4),
)
def test_what_is_named_or_shaped_like_data_is_never_run(tmp_path, file, source, text):
    write(tmp_path / file, text).chmod(0o755)
    write(tmp_path / "history/Scale.pbtxt", OPS)
    write(tmp_path / "model", graph(node("NoOp")))
    for command in (["diff", "2.3", source], ["check", "model", "--against", source]):
        opdoc(*command, cwd=tmp_path, env={"RAN": str(tmp_path / "ran")})
    assert not (tmp_path / "ran").exists()


def test_a_newer_field_is_left_out_with_a_note_each_time(tmp_path):
    file = write(
        tmp_path / "ops.pbtxt", OPS.replace("is_stateful: true", "is_stateful: true\nis_shiny { very: 1 }")
    )
    for _ in range(2):
        done = opdoc("dump", file)
        assert [op["name"] for op in json.loads(done.stdout)["ops"]] == ["Scale", "Store"]
        assert "The first is is_shiny, on line 15" in done.stderr


@pytest.mark.parametrize(
    "text", ["2.15.0rc0", "2.15.0-rc1", "2.15.0.post1", "tf-2.15", "tensorflow==2.15", "2.15.*"]
)
def test_a_version_as_people_write_it(text):
    assert load_catalog(text).source.version == "2.15.1"


def test_latest_and_a_path_of_that_name(tmp_path):
    assert "for latest" in opdoc("show", "tensorflow.raw_ops.Conv2D", "--source", "latest").stderr
    write(tmp_path / "latest", OPS)
    assert len(opdoc_json("dump", "latest", cwd=tmp_path)["ops"]) == 2


def test_standard_input_is_a_source():
    assert opdoc_json("dump", "-", input=OPS)["source"]["name"] == "standard input"


@pytest.mark.parametrize("name", ["keras_metadata.pb", "fingerprint.pb"])
def test_a_savedmodels_other_files_are_named(tmp_path, name):
    for command in ("dump", "check"):
        assert "the part of a SavedModel" in refusal(command, write(tmp_path / name, "\x08\x01"))


@pytest.mark.parametrize("name", ["x.textproto", "x.TXTPB", "x.pbtxt.gz"])
def test_dump_goes_by_the_ending(tmp_path, name):
    opdoc("dump", "-", "-o", tmp_path / name, input=OPS)
    data = (tmp_path / name).read_bytes()
    assert (gzip.decompress(data) if name.endswith(".gz") else data).startswith(b"op {")


def test_a_version_that_is_no_number(tmp_path):
    catalog = opdoc_json("dump", "2.22")
    catalog["source"]["version"] = "nightly"
    file = write(tmp_path / "c.json", json.dumps(catalog))
    assert "CompareAndBitpack" in refusal("show", "CompareAndBitpack", "--source", file)
    assert opdoc("diff", "2.22", file).returncode == 0
    assert opdoc("check", write(tmp_path / "m", graph(node("NoOp"))), "--against", file).returncode == 0


@pytest.mark.parametrize(
    ("closed", "command", "status"),
    [(0, "explain", 1), (0, "dump -", 2), (1, "diff 2.11 2.12", 1), (2, "dump x", 2)],
)
def test_a_closed_standard_stream(closed, command, status):
    done = subprocess.run(
        [*COMMAND, *command.split()], capture_output=True, preexec_fn=lambda: os.close(closed)
    )
    assert (done.returncode, b"Traceback" in done.stderr + done.stdout) == (status, False)


def test_the_doubtful_lines_of_an_ignore_file_are_named(tmp_path):
    file = write(
        tmp_path / "accepted", "Acos narowed ours\n!Asin attr-narrowed no\nAtan attr-narrowed ours\n"
    )
    report = opdoc_json("diff", "2.11", "2.12", "--ignore", file, "--format", "json", status=1)
    assert [line for line in (1, 2) if any(f"line {line}" in note for note in report["notes"])] == [1, 2]
    assert (report["unused_ignores"], {each["op"] for each in report["ignored"]}) == ([], {"Atan"})


@pytest.mark.parametrize(
    ("command", "text"),
    [
        ("diff 2.11 2.12 --used-by file", "Acos\nAsin\n"),
        ("check model --against file", "Abs\nAcos\n"),
        ("check model --against 2.3 --ignore file", "MyOp unknown-op ours\n"),
        ("explain file", "I start\nE Op type not registered 'ApproxTopK' in binary\n"),
        ("support FloorDiv --on onnx --results file", None),
    ],
    ids=["used-by", "list", "ignore", "log", "results"],
)
def test_a_file_saved_another_way_gives_the_same(tmp_path, command, text):
    text = text or (ROOT / "tests/stored/support-1.json").read_text("utf-8")
    write(tmp_path / "model", graph(node("MyOp"), node("Acos", "b", T="DT_FLOAT")))

    def answer(data):
        (tmp_path / "file").write_bytes(data)
        done = opdoc(*command.split(), cwd=tmp_path)
        return done.returncode, re.sub(r"file:\d+", "", done.stdout)

    clean = answer(text.encode())
    assert clean[0] < 2
    assert {way: answer(save(text)) for way, save in SAVED_AS.items()} == dict.fromkeys(SAVED_AS, clean)
