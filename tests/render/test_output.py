import signal
import subprocess
import time
from pathlib import Path

import pytest

from opdoc.base.errors import OpdocError
from opdoc.base.progress import SILENT
from opdoc.render.site import output
from tests.support import COMMAND, OPS, hear_interrupts, opdoc, refusal, write


def build(folder, **pages):
    with output.replacing(folder, SILENT) as staging:
        for name, text in pages.items():
            write(staging / name.replace("_", "/"), text)


def content(folder):
    files = (
        path
        for path in folder.rglob("*")
        if path.is_file() and ".opdoc-" not in str(path.relative_to(folder))
    )
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_a_rebuild_drops_old_pages_and_keeps_dotfiles(tmp_path):
    build(tmp_path, index="1", ops_old="1")
    kept = {".git/HEAD": b"a", ".nojekyll": b"", "CNAME": b"b", "ops/.htaccess": b"c"}
    for name, data in kept.items():
        write(tmp_path / name, data.decode())
    build(tmp_path, index="2", ops_new="2")
    assert content(tmp_path) == {"index": b"2", "ops/new": b"2", **kept}


@pytest.mark.parametrize("built_before", [False, True])
def test_someone_elses_files_are_refused(tmp_path, built_before):
    if built_before:
        build(tmp_path, ops_a="1")
    write(tmp_path / "ops" / "thesis.txt", "mine")
    before = content(tmp_path)
    assert "ops/thesis.txt" in refusal("build", "2.3", "-o", tmp_path)
    assert content(tmp_path) == before


@pytest.mark.parametrize("failing", range(1, 6))
def test_a_failure_at_any_step_of_the_swap_restores_the_site(tmp_path, monkeypatch, failing):
    build(tmp_path, index="1", ops_a="1")
    before, rename, calls = content(tmp_path), Path.rename, []

    def faulty(path, target):
        calls.append(path)
        if len(calls) == failing:
            raise OSError(28, "No space left on device")
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", faulty)
    with pytest.raises(OpdocError, match="No space left"):
        build(tmp_path, index="2", ops_b="2")
    assert content(tmp_path) == before


def test_a_disk_that_fills_up_leaves_the_site(tmp_path):
    resource = pytest.importorskip("resource")
    build(tmp_path, index="1")
    line = refusal(
        "build",
        "2.3",
        "--no-examples",
        "-o",
        tmp_path,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000,) * 2),
    )
    assert "Cannot write the site" in line
    assert content(tmp_path) == {"index": b"1"}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_build_that_is_stopped_leaves_the_site_and_the_next_works(tmp_path, stop):
    folder = tmp_path / "my síte"
    build(folder, index="1")
    with subprocess.Popen(
        [*COMMAND, "build", "2.3", "-o", folder],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=hear_interrupts,
    ) as process:
        while not (folder / ".opdoc-build/new/ops").exists():
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(stop)
        assert "Traceback" not in process.stderr.read()
    assert content(folder) == {"index": b"1"}
    assert opdoc("build", write(tmp_path / "óps 1.pbtxt", OPS), "-o", folder).returncode == 0
    assert not (folder / ".opdoc-build").exists()


def test_two_builds_at_once(tmp_path):
    command = [*COMMAND, "build", write(tmp_path / "ops", OPS), "-o"]
    processes = [subprocess.Popen([*command, tmp_path / name]) for name in ("both", "both", "alone")]
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert content(tmp_path / "both") == content(tmp_path / "alone")
