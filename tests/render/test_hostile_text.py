"""Whatever a file holds stays text, in every output."""

import json
from xml.etree import ElementTree

import pytest

from tests.render.links import broken_links
from tests.support import OPS, graph, node, opdoc, write

EVIL = "<script>alert(1)</script> [a](javascript:alert(1)) {{ 7*7 }} [red]x \x1b[31m @me\n::error::boom"


@pytest.fixture
def evil_ops(tmp_path):
    quoted = json.dumps(EVIL).replace("\\u001b", "\\033")
    op = """op { name: %s summary: %s description: %s input_arg { name: %s type: DT_FLOAT description: %s }
        attr { name: "a" type: "string" default_value { s: %s } allowed_values { list { s: %s } } }
        deprecation { version: 1 explanation: %s } }"""
    return write(
        tmp_path / "in" / "evil.pbtxt",
        "\n".join(op % (name, *[quoted] * 7) for name in ('"../../x"', quoted)),
    )


def assert_inert(text):
    assert "\x1b" not in text
    assert not any(line.lstrip().startswith("::error::") for line in text.splitlines())


def test_in_the_site(evil_ops, tmp_path, page):
    site = tmp_path / "deep" / "site"
    assert opdoc("build", evil_ops, "-o", site).returncode == 0
    assert {path for path in tmp_path.rglob("*") if path.is_file() and site not in path.parents} == {evil_ops}
    assert broken_links(site) == []
    for path in site.rglob("*.html"):
        assert "<script>alert" not in path.read_text("utf-8")
    page.on("dialog", lambda _: pytest.fail("a script ran"))
    page.goto((site / "index.html").as_uri() + "?q=../../x")
    page.keyboard.press("Enter")
    page.wait_for_url("**/ops/*.html")
    assert "{{ 7*7 }} [red]x" in page.inner_text("main")


def test_in_the_terminal(evil_ops):
    for args in (["show", "../../x"], ["search", "alert"]):
        done = opdoc(*args, "--source", evil_ops)
        assert "[red]x" in done.stdout
        assert_inert(done.stdout + done.stderr)


@pytest.mark.parametrize("format", ["text", "markdown", "github", "junit"])
@pytest.mark.parametrize("command", ["diff", "check"])
def test_in_reports(evil_ops, tmp_path, command, format):
    model = write(tmp_path / "model", graph(node("Gone", EVIL).replace("\\u001b", "\\033")))
    args = [evil_ops, write(tmp_path / "ops", OPS)] if command == "diff" else [model, "--against", "2.3"]
    done = opdoc(command, *args, "--format", format)
    assert (done.returncode, "alert(1)" in done.stdout) == (1, True)
    assert_inert(done.stdout)
    if format == "markdown":
        assert not any(markup in done.stdout for markup in ("<script", "[a](", "@me"))
    if format == "junit":
        assert "<script>" in "".join(
            item.get("message") for item in ElementTree.fromstring(done.stdout).iter("failure")
        )
    if format == "github":
        assert all(
            line.startswith(("::error title=", "::notice title=")) for line in done.stdout.splitlines()
        )
