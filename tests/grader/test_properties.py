"""What holds for any table, and for any damage to a file."""

import json
import random
from dataclasses import asdict
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.errors import UserError
from autograder.judging.rules.expected import RANGES

EXPONENTS = {"ns": 0, "us": 3, "µs": 3, "ms": 6, "s": 9}
rows = st.lists(
    st.tuples(
        st.sampled_from([quantity.value for quantity in RANGES]),
        st.builds(
            lambda digits, power: Decimal(digits).scaleb(power), st.integers(-9, 999), st.integers(-3, 5)
        ),
        st.sampled_from(["", "yes", "no"]),
        st.sampled_from(["", "", "", "0", "1", "2"]),
    ),
    min_size=1,
    max_size=8,
)
SAMPLES = [
    b"quantity;value;unit;pinned;switches_per_op;counter_ghz;wall_ns_per_op\nswitch;1,5;ticks;yes;1;2,5;3\n",
    b" Performance counter stats for 'perf bench sched pipe':\n"
    b" 1,234 context-switches\n 0.5 seconds time elapsed\n"
    b"# Executed 100 pipe operations\n 5.0 usecs/op\n",
    b'{"counter-value" : "9.000000", "unit" : "", "event" : "context-switches"}\n12,,cs,5,100.00\n',
    b'"size=0k ovr=0.9\n2 1.5\n'
    b"Host OS Mhz null\n--- -- --- ----\nme  Linux 900 0.3\nPipe latency: 5 microseconds\n",
    b"% time seconds usecs/call calls errors syscall\n50.0 0.1 3 40 2 read\n100.0 0.1 40 2 total\n",
]


def table_text(rows, units=None, delimiter=",", spell=str, mark="."):
    lines = [["quantity", "value", "unit", "pinned", "switches_per_op"]]
    for (quantity, ns, pinned, switches), unit in zip(rows, units or ["ns"] * 8, strict=False):
        # Many decimals, so that no number is an ambiguous 1,234.
        number = f"{ns.scaleb(-EXPONENTS[unit]):.14f}".replace(".", mark)
        lines.append([quantity, number, unit, pinned, switches])
    return "\n".join(delimiter.join(map(spell, line)) for line in lines)


def outcomes(findings):
    return [(found.quantity, found.value, found.verdict, found.diagnoses) for found in findings]


def survives(judge, data):
    """Whether it was judged. What is not gets a refusal that names the file, never a crash."""
    try:
        findings = judge(data)
    except UserError as refusal:
        assert str(refusal).startswith("input: ")
        return False
    assert findings
    json.dumps([asdict(found) for found in findings], allow_nan=False)
    return True


@given(rows, st.lists(st.sampled_from(list(EXPONENTS)), min_size=8, max_size=8))
def test_a_change_of_unit_changes_no_verdict(judge, rows, units):
    assert outcomes(judge(table_text(rows, units))) == outcomes(judge(table_text(rows)))


@given(rows, st.data())
def test_row_order_changes_no_verdict(judge, rows, data):
    order = data.draw(st.permutations(range(len(rows))))
    plain = outcomes(judge(table_text(rows)))
    assert outcomes(judge(table_text([rows[i] for i in order]))) == [plain[i] for i in order]


@given(
    rows,
    st.sampled_from([(",", "."), (";", ","), (";", "."), ("\t", ","), ("\t", ".")]),
    st.sampled_from([str.upper, str.title, lambda cell: f' "{cell.replace("_", " ")}"']),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["\n", "\r\n", "\n\n"]),
)
def test_spelling_changes_no_verdict(judge, rows, punctuation, spell, encoding, newline):
    delimiter, mark = punctuation
    text = "Größen, gemessen\n" + table_text(rows, None, delimiter, spell, mark)
    assert outcomes(judge(text.replace("\n", newline).encode(encoding))) == outcomes(judge(table_text(rows)))


@pytest.mark.parametrize("start", [b"", b"\xff\xfe", b"PK\x03\x04", b'{"', b"quantity,value\n"])
@given(st.binary(max_size=200))
def test_random_bytes_are_not_taken_for_figures(judge, start, data):
    assert not survives(judge, start + data)


@pytest.mark.parametrize("sample", SAMPLES)
def test_no_damage_to_a_good_file_crashes_a_reader(judge, sample):
    pieces = [b"", b"0", b"-", b",", b".", b'"', b"\n", b" ", b"e-999", b"9" * 30, b"K", "²٣".encode()]
    chance, judged = random.Random(sample), 0
    assert survives(judge, sample)
    for _ in range(200):
        damaged = sample
        for _ in range(chance.randint(1, 4)):
            start = chance.randint(0, len(damaged))
            piece = chance.choice([*pieces, *(chance.randbytes(size) for size in (1, 2, 3))])
            damaged = damaged[:start] + piece + damaged[start + chance.randint(0, 6) :]
        judged += survives(judge, damaged)
    assert 0 < judged < 200


def places(node):
    for key, child in node.items() if isinstance(node, dict) else enumerate(node[:4]):
        yield node, key
        if isinstance(child, dict | list):
            yield from places(child)


def test_no_value_in_a_results_file_crashes_the_grader(judge, made_up):
    for loop in made_up.runs["pipe"].loops:
        loop.samples, loop.warmup = loop.samples[:3], loop.operations - 3 * loop.batch
    content = json.loads(made_up.model_dump_json())
    outcomes = []
    for node, key in list(places(content)):
        original = node[key]
        for node[key] in (None, 0, 1, -1, 2**63 - 1, 5e-324, 1e18, "", "elapsed", "syscalls", [], [0], {}):
            outcomes.append(survives(judge, json.dumps(content)))
        node[key] = original
    assert 0.1 < sum(outcomes) / len(outcomes) < 0.9
