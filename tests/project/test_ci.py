import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support import ROOT, graph, node, tool, write

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


def run_action(folder, **inputs):
    (step,) = [step for step in ACTION["runs"]["steps"] if step.get("id") == "opdoc"]
    values = {name: spec["default"] for name, spec in ACTION["inputs"].items()} | inputs
    env = {
        name: values[re.fullmatch(r"\$\{\{ inputs\.([\w-]+) }}", text)[1]]
        for name, text in step["env"].items()
    }
    env |= {
        "GITHUB_STEP_SUMMARY": str(folder / "summary.md"),
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
    }
    command = [tool("bash"), "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
    return subprocess.run(command, env=os.environ | env, cwd=folder, capture_output=True, text=True)


def test_the_action_annotates_summarises_and_fails_on_breaks(tmp_path):
    done = run_action(tmp_path, old="2.11", new="2.12")
    assert (done.returncode, "::error title=Acos (attr-narrowed)::" in done.stdout) == (1, True)
    assert "### Breaking" in (tmp_path / "summary.md").read_text()
    write(tmp_path / "our ignores", "* * all known")
    assert run_action(tmp_path, old="2.11", new="2.12", ignore="our ignores", all="true").returncode == 0


def test_the_action_checks_a_model(tmp_path):
    write(tmp_path / "-model", graph(node("MyOp")))
    assert run_action(tmp_path, model="-model", against="2.3").returncode == 1


@pytest.mark.parametrize("inputs", [{}, {"old": "$(touch hacked)", "new": "2.3; touch hacked"}])
def test_inputs_stay_data(tmp_path, inputs):
    assert run_action(tmp_path, **inputs).returncode == 2
    assert not (tmp_path / "hacked").exists()
    assert not any("${{" in step.get("run", "") for step in ACTION["runs"]["steps"])


def test_actionlint():
    done = subprocess.run([tool("actionlint")], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
