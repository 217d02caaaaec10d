"""Code that does not build, crashes or never ends gets a message that a beginner can act on."""

import pytest

from autograder.exercises.definition import Exercise
from switchbook.student.recording import make_record

DRIVER = """
#include "exercise.h"
void mine(void);
static void calls(void *unused, long count) { while (count--) mine(); }
int main(int argc, char **argv)
{
    static const struct test tests[] = {{"mine", mine}};
    start_exercise(argc, argv, "", tests, 1);
    add_loop((struct loop){.name = "mine", .quantity = "user_work", .about = "", .run = calls});
    return measure_and_report();
}
"""
HEAD = "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n"


@pytest.fixture
def record_of(toolchain, tmp_path):
    exercise = Exercise("Faults", seconds=0.01, count_calls=False)
    exercise.folder = tmp_path
    exercise.test("mine", "", points=1)
    (tmp_path / "driver").mkdir()
    (tmp_path / "driver/driver.c").write_text(DRIVER, encoding="utf-8")
    return lambda code, **options: make_record(
        exercise, "", {"mine.c": HEAD + code}, toolchain, None, tmp_path, **options
    )


@pytest.mark.parametrize(
    ("code", "says"),
    [
        ("void mine(void) { int x = 1 }", "mine.c:4"),
        ("void mine(void) { nonesuch(); }", "nonesuch"),
        ("void myne(void) {}", "mine is used but defined nowhere"),
        ("void mine(void) {}\nint main(void) { return 0; }", "main"),
        ('#include "harness/harness.h"\nvoid mine(void) { must(); }', "mine.c:5"),
    ],
)
def test_build_errors(record_of, toolchain, tmp_path, code, says):
    fault = record_of(code).build_fault
    assert fault.diagnosis == "build-error" and says in fault.message
    assert str(toolchain.root) not in fault.message and str(tmp_path) not in fault.message


@pytest.mark.parametrize(
    ("body", "diagnosis", "says"),
    [
        ("volatile int *volatile p = 0; *p = 1;", "crash", "mine.c, line 4"),
        ("volatile char a[99]; a[0] = 1; mine(); a[1] = 1;", "crash", "segmentation fault"),
        ("for (;;) ;", "endless-loop", "without end"),
        ('for (;;) printf("%9999d", 1);', "endless-loop", "without end"),
        ("int p[2]; char c; if (pipe(p) || read(p[0], &c, 1)) return;", "deadlock", "never woke"),
        ("exit(0);", "early-exit", "should return"),
    ],
)
@pytest.mark.usefixtures("full")
def test_faults_in_a_test(record_of, body, diagnosis, says):
    record = record_of(f"void mine(void) {{ {body} }}")
    assert record.trials["mine"].fault.diagnosis == diagnosis and says in record.trials["mine"].fault.message
    assert record.run is None


def test_a_crash_while_being_timed(record_of):
    record = record_of("void mine(void) { static int n; volatile int *volatile p = 0; if (++n > 9) *p = 1; }")
    assert record.trials["mine"].fault is None and record.run_fault.diagnosis == "crash"


def test_printing_is_shown_in_a_test_and_refused_in_a_timing(record_of):
    said = []
    record = record_of('void mine(void) { static int n; if (!n++) puts("here I am"); }', say=said.append)
    assert "here I am" in "".join(said)
    assert record.run_fault.diagnosis == "stray-output"
