import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import COMMAND, opdoc, opdoc_json, refusal, tool

pytestmark = pytest.mark.usefixtures("installed")


def on_a_terminal(*args, **env):
    pty = pytest.importorskip("pty")
    reader, writer = pty.openpty()
    env = {**os.environ, "TERM": "xterm", "COLUMNS": "60", "NO_COLOR": "", **env}
    with subprocess.Popen([*COMMAND, *args], stdout=writer, stderr=subprocess.DEVNULL, env=env):
        os.close(writer)
        chunks = []
        try:
            while chunk := os.read(reader, 4096):
                chunks.append(chunk)
        except OSError:
            pass
    os.close(reader)
    return b"".join(chunks).decode()


def test_search_is_plain_in_a_pipe():
    done = opdoc("search", "assign", "--limit", "1")
    assert (
        done.stdout
        == "Assign :: TensorType T => Ref T -> Tensor T -> Ref T\tUpdate 'ref' by assigning 'value' to it.\n"
    )


def test_search_is_highlighted_and_fitted_on_a_terminal():
    assert "\x1b[35m\x1b[1m\x1b[4mConv" in on_a_terminal("search", "conv2d")
    plain = on_a_terminal("search", "conv2d", NO_COLOR="1")
    assert "\x1b" not in plain
    assert max(map(len, plain.splitlines())) == 60


@pytest.mark.parametrize(
    "args", [["-is:ref", "assign"], ["--", "-is:ref", "assign"], ["-has:gradient", "-is:ref assign"]]
)
def test_a_query_may_begin_with_a_dash(args):
    found = opdoc_json("search", "--json", "--limit", "0", *args)
    assert {"name", "signature", "summary"} == set(found[0])
    assert "Assign" not in [hit["name"] for hit in found]


def test_no_match_is_a_no():
    assert opdoc_json("search", "qqqqzzzz", "--json", status=1) == []


def test_an_op_of_another_release_gets_a_pointer():
    assert "last in 2.5: try --source 2.5" in refusal("show", "CompareAndBitpack")
    assert "2.10 to 2.22" in opdoc("search", "ApproxTopK", "--source", "2.3").stderr


def test_show_is_the_whole_page(examples):
    text = opdoc("show", "max_pool").stdout
    for part in (
        "MaxPool :: OneOf",
        '(default "NHWC")',
        "tf.nn.max_pool",
        "tf.raw_ops.MaxPool(",
        "Verified on",
        "ran",
    ):
        assert part in text
    assert '2.4: padding now also accepts "EXPLICIT"' in text
    assert "assign' :: forall" in opdoc("show", "Assign", "--style", "haskell").stdout


def test_show_suggests_near_names():
    assert "Did you mean MatMul" in refusal("show", "MatMull")


def test_has_example(examples):
    found = {hit["name"] for hit in opdoc_json("search", "has:example", "--limit", "0", "--json")}
    assert found == {name for name, example in examples.items() if example.status == "verified"}


def test_a_locale_that_is_not_utf8():
    done = opdoc("show", "Erf", env={"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"})
    assert (done.returncode, done.stdout.isascii()) == (0, True)


@pytest.mark.parametrize(
    ("shell", "script"),
    [
        (
            "bash",
            'eval "$(_OPDOC_COMPLETE=bash_source opdoc)"; COMP_WORDS=(opdoc show Choles); COMP_CWORD=2; '
            '_opdoc_completion opdoc; echo "${COMPREPLY[@]}"',
        ),
        (
            "zsh",
            "compdef() { :; }; compadd() { print -l -- ${(P)@[-1]}; }; "
            'eval "$(_OPDOC_COMPLETE=zsh_source opdoc)"; '
            "words=(opdoc show Choles); CURRENT=3; _opdoc_completion",
        ),
        ("fish", "_OPDOC_COMPLETE=fish_source opdoc | source; complete -C 'opdoc show Choles'"),
    ],
    ids=["bash", "zsh", "fish"],
)
def test_op_names_complete(shell, script, tmp_path):
    env = {
        **os.environ,
        "HOME": str(tmp_path),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }
    done = subprocess.run([tool(shell), "-c", script], capture_output=True, text=True, env=env)
    assert done.stdout.split() == ["Cholesky", "CholeskyGrad"], done.stderr
