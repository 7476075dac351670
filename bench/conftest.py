"""Races against peers. `pytest bench` prints one table of ratios."""

import os
import statistics
import time

import pytest
from threadpoolctl import threadpool_limits

import lglg

ROWS = []
ROUND_SECONDS = 0.03


def seconds(function, calls=1):
    start = time.perf_counter()
    for _ in range(calls):
        function()
    return (time.perf_counter() - start) / calls


@pytest.fixture(autouse=True)
def one_thread():
    with threadpool_limits(1):
        yield


@pytest.fixture
def race(benchmark):
    """Times both sides in alternating rounds, so that noise hits them alike, and takes medians."""

    def run(what, ours, peer, against, target="", rounds=11):
        calls, peer_calls = (max(1, int(ROUND_SECONDS / seconds(side))) for side in (ours, peer))
        peer_times = []
        benchmark.pedantic(
            lambda: seconds(ours, calls),
            setup=lambda: peer_times.append(seconds(peer, peer_calls)),
            rounds=rounds,
        )
        record(
            what, benchmark.stats["median"] / calls, statistics.median(peer_times), against, target
        )

    return run


@pytest.fixture(name="record")
def record_fixture():
    return record


def record(what, ours, peer, against, target=""):
    """Add a row from times in seconds that were taken elsewhere, as by another process."""
    times = (f"{1000 * side:.3g}" if side < 1 else f"{1000 * side:,.0f}" for side in (ours, peer))
    ROWS.append((what, against, *times, f"{peer / ours:.3g}x", target))


def pytest_configure(config):
    config.option.benchmark_quiet = True


def pytest_terminal_summary(terminalreporter):
    write = terminalreporter.write_line
    write(f"\nlglg on {lglg.simd_level()}, {os.cpu_count()} cores; one thread unless stated\n")
    write("| what | against | lglg, ms | other, ms | lglg is faster by | target |")
    write("| --- | --- | ---: | ---: | ---: | ---: |")
    for row in ROWS:
        write(f"| {' | '.join(row)} |")
