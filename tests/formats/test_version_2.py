"""A file gets version 2 only if version 1 would misjudge it. What that left unsaid keeps its meaning."""

import json
from pathlib import Path

import pytest

from autograder.errors import UserError
from autograder.exercises.course import load_course
from autograder.exercises.manifest import Manifest
from autograder.exercises.record import source_hash
from autograder.exercises.submission import Submission, read_submission
from autograder.io.versioned import upgraded
from autograder.judging.judge import judge_bytes
from autograder.results.estimate import ESTIMATORS, with_summaries
from autograder.results.loading import load_results

FILES = Path(__file__).with_name("version-1")


@pytest.fixture
def results():
    whole = load_results(FILES / "reference.json")
    return whole.model_copy(update={"runs": {name: whole.runs[name] for name in ("syscall", "clocks")}})


def saved(results):
    text = results.model_dump_json()
    return json.loads(text)["version"], {found.name: found for found in judge_bytes(text.encode(), "file")}


def test_migrations_run_in_order_from_the_files_own_version():
    steps = {n: lambda content, n=n: content | {"steps": [*content["steps"], n]} for n in (1, 2, 4)}
    assert upgraded({"steps": []}, "file", 5, steps) == {"steps": [1, 2, 4], "version": 5}
    assert upgraded({"steps": [], "version": 3}, "file", 5, steps)["steps"] == [4]


@pytest.mark.parametrize("version", [0, -1, 1.5, "1", None, True, [], float("nan"), float("inf")])
def test_a_version_is_a_whole_number(version):
    with pytest.raises(UserError, match="file: "):
        upgraded({"version": version}, "file", 2)


def test_each_run_is_verified_by_its_own_estimator(results, monkeypatch):
    def doubled(run, figure):
        summary = ESTIMATORS[1](run, figure)
        return summary.model_copy(update={"value": 2 * summary.value, "high": 2 * summary.high})

    version, before = saved(results)
    assert version == 1
    with monkeypatch.context() as later_release:
        later_release.setitem(ESTIMATORS, 99, doubled)
        results.runs["syscall"] = with_summaries(results.runs["syscall"], 99)
        version, after = saved(results)
    assert version == 2
    assert (after["syscall"].value, after["tai"].value) == (2 * before["syscall"].value, before["tai"].value)
    assert [found.verdict for found in after.values()] == [found.verdict for found in before.values()]
    with pytest.raises(UserError, match=r"file: was summarised by estimator 99.*newer Switchbook"):
        saved(results)


def test_a_quantity_of_ones_own_has_witnesses_but_no_range(results):
    content = json.loads(results.model_dump_json())
    content["runs"]["syscall"]["figures"][1]["quantity"] = "page_fault"
    results = type(results).model_validate(content)
    version, findings = saved(results)
    found = findings["function_call"]
    assert (version, found.quantity, found.verdict) == (2, "page_fault", "plausible")
    assert "no range for page_fault" in found.message
    results.runs["syscall"].loop("function_call").failed_calls = 5
    assert saved(results)[1]["function_call"].diagnoses == ("failing-call",)


def test_a_typed_quantity_of_ones_own_is_accepted_at_any_size():
    findings = judge_bytes(b"quantity,value,unit\npage_fault,2,ps\npage_fault,9,s\npage_fault,-1,s", "file")
    assert [found.verdict for found in findings] == ["plausible", "plausible", "implausible"]


def test_flags_come_from_the_words_only_where_a_file_has_none(results):
    flagged = [(f.name, f.control, f.coarse) for f in results.runs["clocks"].figures if f.control or f.coarse]
    assert flagged == [("coarse", False, True), ("getppid", True, False)]
    before = saved(results)[1]["coarse"].message
    results.runs["clocks"].figure("coarse").about = "reworded"
    version, findings = saved(results)
    assert (version, findings["coarse"].message) == (2, before)


def test_work_from_the_first_release_keeps_its_hash_through_a_new_hand_in():
    """Its reader took a file that two editors had saved byte by byte."""
    old = read_submission(FILES / "submission.zip")
    manifest = Manifest.parse(old.manifest.model_copy(update={"packed": "later"}).encode(), "file")
    mixed = Submission(manifest, {"a.c": "/* 5 µs ".encode() + "für “uns” */".encode("cp1252")})
    assert source_hash(mixed.sources(["a.c"])) == source_hash({"a.c": "/* 5 µs für “uns” */"})


def test_a_course_file_that_two_editors_saved_keeps_its_seed(tmp_path):
    (tmp_path / "course.toml").write_bytes('seed = "été"\n'.encode("utf-8-sig") + "# café".encode("cp1252"))
    assert load_course(tmp_path).seed == "été"
