"""The report's charts. They hold no users' text: the page's tables are their legend."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullFormatter, PercentFormatter, StrMethodFormatter
from scipy.special import ndtr, ndtri

from lglg.evaluation.metrics import Tradeoff
from lglg.evaluation.results import Result

# Paul Tol's "muted" scheme, which colour-blind readers can tell apart, with a blue first.
COLOURS = (
    *("#0077bb", "#cc6677", "#117733", "#ddaa33", "#332288"),
    *("#44aa99", "#882255", "#999933", "#88ccee", "#aa4499"),
)
_GREY = "#b8bec6"
_LAST_RANK = 20
_DET_TICKS = (0.001, 0.01, 0.05, 0.2, 0.5, 0.8)

Colours = Mapping[str, str]
"""The colour of each method that gets a curve."""


def charts(results: Sequence[Result], colours: Colours) -> Iterator[tuple[str, Figure]]:
    """The caption and the figure of each chart that one probe set allows."""
    drawn = {
        colours[result.method]: result.scores for result in results if result.method in colours
    }
    yield "Identification (CMC)", _cmc([r for r in results if r.method in colours], colours)
    if claims := {c: curve for c, scores in drawn.items() if (curve := scores.verification())}:
        yield "Verification (ROC)", _accepts(claims, "False accepts", "True accepts")
        yield "Verification errors (DET)", _det(claims)
    if watch := {c: curve for c, scores in drawn.items() if (curve := scores.open_set())}:
        yield "Open set", _accepts(watch, "Strangers accepted", "Accepted and named rightly")
    yield "Accuracy against time", _against_time(results, colours)


def _cmc(results: Sequence[Result], colours: Colours) -> Figure:
    figure, axes = _chart("Rank", "Probes found")
    for result in results:
        rates = result.scores.cmc()[:_LAST_RANK]
        axes.plot(
            1 + np.arange(len(rates)), rates, ".-", color=colours[result.method], markersize=4
        )
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    _rates_upwards(axes)
    return figure


def _accepts(curves: Mapping[str, Tradeoff], across: str, up: str) -> Figure:
    figure, axes = _chart(across, up)
    # Zero has no place on a logarithmic axis, so it is drawn at half of one false accept.
    least = 0.5 / max(curve.impostor_trials for curve in curves.values())
    for colour, curve in curves.items():
        start = np.searchsorted(curve.false_accepts, 0, side="right") - 1
        axes.plot(curve.false_accepts[start:].clip(least), curve.true_accepts[start:], color=colour)
    axes.set(xscale="log", xlim=(least, 1))
    axes.xaxis.set_major_formatter(_percent)
    axes.xaxis.set_minor_formatter(NullFormatter())
    _rates_upwards(axes)
    return figure


def _det(curves: Mapping[str, Tradeoff]) -> Figure:
    figure, axes = _chart("False accepts", "False rejects")
    limits = (0.0005, 0.9)
    for colour, curve in curves.items():
        errors = np.clip([curve.false_accepts, 1 - curve.true_accepts], limits[0], 1 - 1e-6)
        axes.plot(*errors, color=colour)
    axes.plot(limits, limits, ":", color=_GREY, linewidth=1)
    axes.set(xlim=limits, ylim=limits)
    axes.set_xscale("function", functions=(ndtri, ndtr))
    axes.set_yscale("function", functions=(ndtri, ndtr))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_ticks(_DET_TICKS, [_percent(rate) for rate in _DET_TICKS])
    return figure


def _against_time(results: Sequence[Result], colours: Colours) -> Figure:
    figure, axes = _chart("Milliseconds a probe", "Rank 1")
    times = [max(result.ms_per_probe, 1e-3) for result in results]
    for result, time in zip(results, times, strict=True):
        rate, colour = result.estimates["rank1"], colours.get(result.method, _GREY)
        axes.plot([time, time], [rate.low, rate.high], color=colour, linewidth=1, alpha=0.6)
        axes.plot(time, rate.value, "o", color=colour, zorder=2 + (colour != _GREY))
    decades = np.floor(np.log10(min(times) / 1.2)), np.ceil(np.log10(max(times) * 1.2))
    axes.set(xscale="log", xlim=np.power(10, decades))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    _rates_upwards(axes)
    return figure


def _chart(across: str, up: str) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(4.8, 3.2), layout="constrained")
    axes = figure.subplots()
    axes.set(xlabel=across, ylabel=up)
    axes.grid(color="#e6e9ed")
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[:].set_color(_GREY)
    axes.tick_params(which="both", color=_GREY, labelsize=9)
    return figure, axes


def _rates_upwards(axes: Axes) -> None:
    lowest = min(axes.get_ylim()[0], 0.95)
    axes.set_ylim(max(lowest, -0.02), 1 + 0.02 * (1 - lowest))
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def _percent(rate: float, position: float = 0) -> str:
    return f"{100 * rate:g}%"
