import os
import subprocess
import sys
import zipfile

import opdoc
from tests.render.links import broken_links
from tests.support import OPS, ROOT, write


def test_the_wheel_is_small_and_builds_a_site_elsewhere(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    (wheel,) = tmp_path.glob("*.whl")
    assert wheel.stat().st_size < 8e6
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "unpacked")
        assert "opdoc/py.typed" in archive.namelist()
    code = "import opdoc.cli; assert 'unpacked' in opdoc.cli.__file__; opdoc.cli.main()"
    env = {**os.environ, "PYTHONPATH": str(tmp_path / "unpacked")}
    subprocess.run(
        [sys.executable, "-c", code, "build", write(tmp_path / "ops", OPS)], cwd=tmp_path, env=env, check=True
    )
    assert (tmp_path / "site/ops/Scale.html").exists()
    assert broken_links(tmp_path / "site") == []


def test_the_python_api():
    assert all(getattr(opdoc, name) for name in opdoc.__all__)
    old, new = opdoc.load_catalog("2.11"), opdoc.load_catalog("2.12")
    assert [op.name for op in opdoc.search_ops(new, "matmull", limit=1)] == ["MatMul"]
    assert opdoc.diff_catalogs(old, new).changes[0].message.startswith("Acos: T no longer accepts")
