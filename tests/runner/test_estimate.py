"""The estimator, on made-up samples whose answer is known. One tick is one nanosecond."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.results.estimate import ESTIMATORS, summarise, switches_per_op
from autograder.results.record import CYCLE_LOOP, SHARE_LOOP, Run


def made_up(terms, statistic="floor", step=1, switches=None, **samples):
    loops = [
        {
            "name": name,
            "batch": 10,
            "samples": ticks,
            "warmup": 0,
            "operations": 10 * len(ticks),
            "wall_ns": sum(ticks),
            "placement": "one-cpu",
            "tasks": [{"role": "timer", "voluntary": switches, "involuntary": 0, "cpus": [0]}],
        }
        for name, ticks in samples.items()
    ]
    figure = {"name": "f", "quantity": "switch", "about": "", "terms": terms, "statistic": statistic}
    counter = {"name": "made up", "hz": 1e9, "step": step}
    run = Run(started="", cpu=0, counter=counter, span_ticks=0, wall_ns=0, loops=loops, figures=[figure])
    return run, run.figures[0]


def test_preemptions_move_the_mean_but_not_the_floor():
    summary = summarise(*made_up({"a": 1}, a=[1000, 1100, 1100, 96800] * 100))
    assert (summary.value, summary.median, summary.mean) == pytest.approx((100, 110, 2500))
    assert summary.low < 100 < summary.high
    assert not summary.disturbed


def test_a_floor_reached_only_once_is_disturbed_and_uncertain():
    summary = summarise(*made_up({"a": 1}, a=[1000] + [1500] * 399))
    assert summary.disturbed
    assert summary.high > 150


def test_a_core_shared_throughout_is_disturbed():
    steady = {"a": [1500] * 400, CYCLE_LOOP: [500] * 400}
    assert summarise(*made_up({"a": 1}, **steady, **{SHARE_LOOP: [1000] + [1600] * 399})).disturbed
    assert not summarise(*made_up({"a": 1}, **steady, **{SHARE_LOOP: [1000, 1600] * 200})).disturbed


def test_a_negative_difference_is_kept():
    summary = summarise(
        *made_up({"pair": 0.5, "alone": -1}, pair=[1990] * 50 + [2100] * 450, alone=[1000] * 500)
    )
    assert summary.value == pytest.approx(-0.5)
    assert summary.low < 0 < summary.high


def test_cycles_follow_a_changing_clock():
    summary = summarise(
        *made_up({"a": 1}, a=[6000] * 240 + [3000] * 240, **{CYCLE_LOOP: [20] * 240 + [10] * 240})
    )
    assert summary.cycles == pytest.approx(300)


def test_a_coarse_counter_widens_the_interval():
    summary = summarise(*made_up({"a": 1}, statistic="median", step=420, a=[0, 0, 420] * 100))
    assert (summary.value, summary.high) == pytest.approx((0, 42))


def test_switches_are_unknown_where_the_kernel_keeps_no_count():
    assert switches_per_op(*made_up({"a": 0.5}, switches=200, a=[1] * 10)) == 1
    assert switches_per_op(*made_up({"a": 0.5}, switches=None, a=[1] * 10)) is None


ticks = st.lists(st.integers(1, 10**6), min_size=1, max_size=60)
every_estimator = pytest.mark.parametrize("estimator", ESTIMATORS.values(), ids=ESTIMATORS)


@every_estimator
@given(ticks, ticks, st.sampled_from(["floor", "median", "mean"]), st.integers(2, 1000))
def test_times_scale_with_the_samples(estimator, pair, alone, statistic, factor):
    def summary(times):
        samples = {"pair": [times * n for n in pair], "alone": [times * n for n in alone]}
        return estimator(*made_up({"pair": 0.5, "alone": -1}, statistic, step=times, **samples))

    plain, scaled = summary(1), summary(factor)
    for field in ("value", "low", "high", "median", "mean"):
        assert getattr(scaled, field) == pytest.approx(factor * getattr(plain, field), abs=1e-5)
    assert scaled.disturbed == plain.disturbed
    assert plain.low < plain.value < plain.high


@every_estimator
@given(st.lists(st.tuples(st.integers(1, 10**6), st.integers(0, 10**7)), min_size=1, max_size=60))
def test_added_delay_never_lowers_a_floor(estimator, pairs):
    quiet = estimator(*made_up({"a": 1}, a=[ticks for ticks, _ in pairs]))
    delayed = estimator(*made_up({"a": 1}, a=[ticks + delay for ticks, delay in pairs]))
    assert quiet.value <= delayed.value <= min(delayed.median, delayed.mean) * (1 + 1e-12)
