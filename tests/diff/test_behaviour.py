import pytest

from tests.support import OPS, opdoc, opdoc_json, refusal, write


def changed(old, new):
    changes = opdoc_json("diff", old, new, "--behaviour", "--fail-on", "never", "--format", "json")["changes"]
    return {c["evidence"]["case"]["id"]: c for c in changes if c["layer"] == "behaviour"}


@pytest.mark.parametrize(
    ("old", "new", "case", "before", "after"),
    [
        ("2.13", "2.22", "Erfinv/edge/large", ["inf", "-inf"], ["nan", "nan"]),
        ("2.13", "2.22", "SegmentMax/edge/nan-first", [2.0, 5.0], ["nan", 5.0]),
        ("2.8", "2.13", "Softmax/edge/infinity", ["nan"] * 3, ["nan", 0.0, 0.0]),
    ],
)
def test_a_change_of_behaviour_is_a_warning_with_both_results(old, new, case, before, after):
    change = changed(old, new)[case]
    results = [change["evidence"][side]["outputs"][0]["value"] for side in ("old", "new")]
    assert [each[0] if isinstance(each[0], list) else each for each in results] == [before, after]
    assert change["severity"] == "warning"


def test_the_installed_release_behaves_as_its_bundled_self(installed):
    assert changed("2.22", "installed") == {}


def test_behaviour_is_compared_only_when_asked_for(tmp_path):
    accepted = write(tmp_path / "accepted", "Erfinv behaviour-changed known")
    found = opdoc_json("diff", "2.13", "2.22", "--format", "json", "--ignore", accepted, status=1)
    assert ("behaviour" in {change["layer"] for change in found["changes"]}, found["unused_ignores"]) == (
        False,
        [],
    )
    assert "is neither" in refusal("diff", "2.22", write(tmp_path / "ops", OPS), "--behaviour")


def test_history_and_the_site_tell_of_it(site):
    assert (
        "x = [100, -100]) it gave [inf, -inf], and now gives [NaN, NaN]" in opdoc("history", "Erfinv").stdout
    )
    assert any(
        "now gives [NaN, NaN]" in page.read_text("utf-8") for page in (site / "changes").glob("2.*.html")
    )


def test_a_kernel_that_always_refused_a_value_did_not_lose_it():
    changes = opdoc_json("history", "DepthToSpace", "--json")["changes"]
    assert [c["message"] for c in changes if c["rule"] == "kernel-removed" and c["device"] == "CPU"] == []
