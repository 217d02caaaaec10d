"""The sandbox's guards, tried on files and a listener that the tests make, and the rebuild inside it."""

import socket
from dataclasses import replace

import pytest

from autograder.errors import UserError
from autograder.exercises.record import source_hash
from autograder.exercises.submission import Submission
from switchbook.instructor.sandbox import Limits, check_sandbox, run_sandboxed


@pytest.fixture(scope="module")
def sandbox(needs):
    needs("bwrap", "bash")
    try:
        check_sandbox()
    except UserError as error:
        pytest.skip(str(error))
    return lambda script, **options: run_sandboxed(["bash", "-c", script], **options)


def test_without_a_sandbox_nothing_is_rebuilt_or_written(desk, monkeypatch):
    monkeypatch.setenv("PATH", str(desk.root))
    with pytest.raises(UserError, match="never run without a sandbox"):
        desk.grade(desk.folder("in", {"a.zip": b""}), rebuild=True)
    assert not desk.out.exists()


def test_only_named_files_are_seen_and_none_can_be_changed(sandbox, desk, monkeypatch):
    shown = desk.folder("shown", {"task": b"task\n", "solution/key": b"key\n"})
    grades = desk.file("grades.csv", "grades\n")
    for path in (grades, shown, *shown.rglob("*")):
        path.chmod(0o777)  # so that only the sandbox stands in the way
    monkeypatch.setenv("MADE_UP_SETTING", "setting")
    script = f"cd '{shown}'; cat task solution/key '{grades}'; echo -n $MADE_UP_SETTING; echo x > task"
    outcome = sandbox(script, readable=[shown], hidden=[shown / "solution"])
    assert (outcome.output, (shown / "task").read_bytes()) == (b"task\n", b"task\n")


def test_a_listener_outside_cannot_be_reached(sandbox):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        outcome = sandbox(f"echo hello > /dev/tcp/127.0.0.1/{listener.getsockname()[1]}")
        assert "refused" in outcome.errors
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.mark.parametrize(
    ("script", "limit", "reason"),
    [
        ("exec >&- 2>&-; sleep 60", {"seconds": 0.3}, "ran for more"),
        ("yes", {"output_mib": 1}, "printed more"),
        (
            "for i in 1 2 3 4 5 6; do (x=$(printf %8000000s); sleep 20; :) & done; wait",
            {"memory_mib": 48},
            "memory",
        ),
    ],
)
def test_limits_stop_it(sandbox, script, limit, reason):
    assert reason in sandbox(script, limits=replace(Limits(), **limit)).stopped


def test_processes_and_files_are_limited(sandbox):
    assert sandbox("seq 20 | xargs -P 20 -I{} sleep 0.1 && echo all").output == b"all\n"
    script = "for i in $(seq 20); do sleep 5 & echo started; done"
    outcome = run_sandboxed(["sh", "-c", script], limits=Limits(processes=10, seconds=30))
    assert outcome.status != 0 and outcome.output.count(b"started") < 10
    assert "No space" in sandbox("head -c 3M /dev/zero > big", limits=Limits(files_mib=1)).errors


@pytest.mark.usefixtures("full")
def test_a_rebuild_flags_a_record_that_the_code_does_not_make(sandbox, needs, desk, made_up, work):
    needs("strace")
    honest = made_up.submission(["bo"])
    # This code asks the kernel once more than the code that was recorded.
    [(name, source)] = made_up.sources.items()
    start = source.index("{", source.index("pid_t cached_pid(")) + 1
    slower = {name: f"{source[:start]} getppid(); {source[start:]}"}
    record = honest.record.model_copy(update={"source_hash": source_hash(slower)})
    files = {**honest.files, name: slower[name].encode(), "record.json": record.model_dump_json().encode()}
    folder = desk.folder("in", {"ada.zip": work("ada"), "bo.zip": Submission(honest.manifest, files).pack()})

    rows = desk.grade(folder, rebuild=True)
    assert [(row["score"], row["flags"]) for row in rows.values()] == [("17", ""), ("17", "rebuild")]
    [flag] = desk.rows("flags.csv")
    assert "cached_pid: 0.00 system calls for each operation in the record, but 1.00 here" in flag["evidence"]
    assert desk.grade() == rows
