"""Bytes as text, and folders that we write into again."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.io.ledger import ledger_in
from autograder.io.text import decode

words = st.lists(st.sampled_from(["Zoë", "5 µs", "It’s “so”.", "€5", "N° 3", "-----", "x: 1"]), max_size=4)


@given(
    words,
    st.sampled_from(["", "Иван", "李雷", "\x1b[1m", "😀"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_unicode_is_never_taken_for_something_else(words, more, encoding):
    text = " ".join(["name", *words, more])
    assert decode(text.encode(encoding), "file") == text


@given(words)
def test_windows_text_is_read(words):
    assert decode(" ".join(words).encode("cp1252"), "file") == " ".join(words)


def publish(folder, **files):
    with ledger_in(folder / ".ledger") as ledger:
        for name, text in files.items():
            ledger.write(name, text.encode())
        ledger.remove_all_but(files)
    return {file.name: file.read_text(encoding="utf-8") for file in folder.glob("[!.]*")}


def test_only_what_nobody_changed_is_replaced_or_removed(tmp_path):
    publish(tmp_path, a="1", b="1", c="1", d="1")
    for name in ("b", "d", "mine"):
        (tmp_path / name).write_text("edited", encoding="utf-8")
    assert publish(tmp_path, a="2", b="2") == {
        "a": "2",
        "b": "2",
        "b.edited-1": "edited",
        "d": "edited",
        "mine": "edited",
    }


@pytest.mark.parametrize("listed", ["a\nb", "a\nb\n../outside"])
def test_a_list_of_names_from_format_1_is_understood(tmp_path, listed):
    (book := tmp_path / "book").mkdir()
    for file, text in {
        book / ".ledger": listed,
        book / "a": "1",
        book / "b": "1",
        tmp_path / "outside": "",
    }.items():
        file.write_text(text, encoding="utf-8")
    assert publish(book, a="2") == {"a": "2"}
    assert (tmp_path / "outside").exists()
