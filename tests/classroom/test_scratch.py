"""A large class keeps its samples and its prose on disk."""

import gc
import tempfile
import tracemalloc

import pytest

from autograder.classroom import scratch
from autograder.classroom.attempts import Attempt, read_attempt
from autograder.classroom.scratch import Scratch
from autograder.classroom.store import Upload
from autograder.errors import UserError
from switchbook.instructor import outputs


def test_values_come_back_from_memory_and_from_disk():
    store = Scratch()
    values = ["Zoë", bytes(scratch.IN_MEMORY), [1.5, None]]
    kept = []
    for value in values:
        kept.append(store.put(value))
        assert kept[0].get() == "Zoë"
    assert [one.get() for one in kept] == values


def test_no_room_is_a_clear_error(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
    with pytest.raises(UserError, match="TMPDIR"):
        Scratch().put(bytes(scratch.IN_MEMORY))


def test_an_attempt_holds_neither_samples_nor_prose(work, monkeypatch):
    monkeypatch.setattr(scratch, "IN_MEMORY", 1)
    store, data = Scratch(), work("ada")

    def read():
        return read_attempt(Upload("ada.zip"), lambda: data, None, store)

    first = read()  # fills the caches
    tracemalloc.start()
    try:
        attempts = [read() for _ in range(10)]
        gc.collect()
        with_them = tracemalloc.get_traced_memory()[0]
        count = len(attempts)
        attempts.clear()
        each = (with_them - tracemalloc.get_traced_memory()[0]) / count
    finally:
        tracemalloc.stop()
    assert first.prints and all(written.text for written in first.prose.explanations)
    assert 0 < each < 3000  # bytes; the fingerprints alone would take more


def test_the_class_is_let_go_before_the_report_is_drawn(desk, work, monkeypatch):
    def count_attempts(report):
        gc.collect()
        return str(sum(type(one) is Attempt and one.team == ("let-go",) for one in gc.get_objects()))

    monkeypatch.setattr(outputs, "report_page", count_attempts)
    assert desk.grade(desk.folder("in", {"a.zip": work("let-go")}))["let-go"]["score"] == "17"
    assert (desk.out / "report.html").read_text(encoding="utf-8") == "0"
