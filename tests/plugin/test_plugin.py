import re
import socket
import subprocess
import sys
import time
import urllib.request

import pytest

from tests.support import OPS, write

CONFIG = """
site_name: Handbook
site_url: https://example.org/handbook/
theme: {name: material, font: false}
nav: [index.md, Guide: guide/start.md, Ops: api/index.md]
plugins:
  - search
  - opdoc: {source: ops.pbtxt, path: api, templates: mine}
"""
MKDOCS = [sys.executable, "-m", "mkdocs"]


@pytest.fixture
def project(tmp_path):
    write(tmp_path / "mkdocs.yml", CONFIG)
    write(tmp_path / "ops.pbtxt", OPS)
    write(tmp_path / "docs/index.md", "# Home")
    write(
        tmp_path / "docs/guide/start.md",
        "# Start\n\nUse [Scale](op:Scale), or [this](../api/ops/Store.html).",
    )
    write(tmp_path / "mine/notation.html", "<h1>Our own {{ title }}</h1>")
    return tmp_path


def build(project):
    return subprocess.run(
        [*MKDOCS, "build", "--strict", "-f", project / "mkdocs.yml"], capture_output=True, text=True
    )


def test_the_reference_joins_a_users_site(project, page):
    done = build(project)
    assert done.returncode == 0, done.stderr
    site = project / "site"
    assert 'href="../../api/ops/Scale.html"' in (site / "guide/start/index.html").read_text()
    assert "Our own Notation" in (site / "api/notation.html").read_text()
    assert "https://example.org/handbook/api/ops/Scale.html" in (site / "sitemap.xml").read_text()
    assert 'href="../../guide/start/"' in (site / "api/ops/Scale.html").read_text()
    assert "Across the ops" in (site / "api/index.html").read_text()


@pytest.mark.parametrize(
    ("path", "text", "message"),
    [
        ("docs/index.md", "[x](op:Scael)", "no op 'Scael'. Did you mean Scale"),
        ("docs/api/index.md", "# Mine", "would overwrite api/index.md"),
        ("mine/op.html", "{% if %}", "op.html, line 1"),
        ("ops.pbtxt", "op {", "cut short"),
        ("mkdocs.yml", CONFIG.replace("ops.pbtxt", "2.10"), "put a release in quotes"),
    ],
    ids=range(5),
)
def test_a_fault_stops_a_strict_build_with_its_cause(project, path, text, message):
    write(project / path, text)
    done = build(project)
    assert (done.returncode, message in done.stderr, "Traceback" in done.stderr) == (1, True, False)


def test_mkdocs_serve(project, page):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
    with subprocess.Popen([*MKDOCS, "serve", "--no-livereload", "-a", address], cwd=project) as server:
        try:
            for _ in range(600):
                try:
                    fetch(f"http://{address}/handbook/").close()
                    break
                except OSError:
                    time.sleep(0.1)
            page.goto(f"http://{address}/handbook/api/")
            page.keyboard.press("s")
            page.keyboard.type("store\n")
            page.wait_for_url(re.compile("/handbook/api/ops/Store.html$"), wait_until="networkidle")
            page.goto("about:blank")  # So that no request is under way when the server stops.
        finally:
            server.terminate()
