"""How a histogram shows itself in a notebook: its axes, its totals and a small picture."""

from __future__ import annotations

import dataclasses
import html
import unicodedata
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._axes import Axis
from .._engine import library as c
from . import keys
from .indexing import Indexing

WIDTH, HEIGHT, MARGIN = 280, 120, 16
MOST_BARS, MOST_TILES = 140, 40  # on an axis
COLOUR = "#3d7fc1"


def _text(item: object, most: int = 200) -> str:
    """As text and nothing more: neither markup, nor TeX, nor a change of direction."""
    written = f"{item:.4g}" if isinstance(item, float) else str(item)
    written = written if len(written) <= most else written[: most - 1] + "…"
    shown = (ascii(it)[1:-1] if unicodedata.category(it)[0] == "C" else it for it in written)
    return html.escape("".join(shown))


def _coarse(axis: Axis, most: int) -> c.Selection:
    """Labels cannot be joined, so only the first are drawn."""
    if len(axis) <= most:
        return c.Selection(c.SELECT_ALL)
    if axis.traits.discrete:
        return c.Selection(c.SELECT_SLICE, 0, most)
    return keys.listed(c.SELECT_EDGES, [*range(0, len(axis), -(-len(axis) // most)), len(axis)])


def _drawn(histogram: Indexing) -> Indexing:
    """The first two axes, with few bins, combined along the others."""
    if histogram._distinct:
        return histogram
    axes = histogram.axes
    selections = [_coarse(axis, MOST_BARS if len(axes) == 1 else MOST_TILES) for axis in axes[:2]]
    selections += [c.Selection(c.SELECT_SUM, 0, len(axis)) for axis in axes[2:]]
    return histogram._select(selections)


def _heights(cells: NDArray[Any]) -> tuple[NDArray[Any], float]:
    """From 0 to 1, with the height of the value 0. A cell that is not finite is drawn empty."""
    finite = np.where(np.isfinite(cells), cells, 0) / 2  # halved, so that the span is finite
    low, high = min(finite.min(), 0), max(finite.max(), 0)
    span = (high - low) or 1
    return (finite - low) / span, -low / span


def _bars(cells: NDArray[Any]) -> str:
    heights, zero = _heights(cells)
    step, base = WIDTH / len(cells), HEIGHT * (1 - zero)
    tops = (f"V{HEIGHT * (1 - it):.1f}H{step * (at + 1):.1f}" for at, it in enumerate(heights))
    return f'<path d="M0 {base:.1f}{"".join(tops)}V{base:.1f}Z"/>'


def _tiles(cells: NDArray[Any]) -> str:
    heights, _ = _heights(cells)
    width, height = WIDTH / cells.shape[0], HEIGHT / cells.shape[1]
    return "".join(
        f'<rect x="{x * width:.1f}" y="{HEIGHT - (y + 1) * height:.1f}" width="{width:.1f}" '
        f'height="{height:.1f}" opacity="{shade:.2f}"/>'
        for (x, y), shade in np.ndenumerate(heights)
        if shade >= 0.005
    )


def _picture(histogram: Indexing) -> str:
    if not all(histogram.shape):
        return ""
    drawn = _drawn(histogram)
    cells, axis = drawn.values()[:MOST_BARS], drawn.axes[0]
    ends = (axis[0], axis[len(cells) - 1]) if axis.traits.discrete else axis.edges[[0, -1]]
    captions = zip((0, WIDTH), ("start", "end"), ends)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT + MARGIN}" '
        f'role="img" fill="{COLOUR}" font-size="11">'
        + (_bars(cells) if cells.ndim == 1 else _tiles(cells))
        + f'<path d="M0 {HEIGHT}H{WIDTH}" stroke="currentColor"/>'
        + "".join(
            f'<text x="{x}" y="{HEIGHT + MARGIN - 3}" text-anchor="{anchor}" fill="currentColor">'
            f"{_text(end, 22)}</text>"
            for x, anchor, end in captions
        )
        + "</svg>"
    )


def as_html(histogram: Indexing) -> str:
    totals = dataclasses.asdict(histogram.totals)
    options = [f"{name}={value!r}" for name, value in histogram._options.items() if value]
    lines = [
        *(f"<code>{_text(repr(axis))}</code>" for axis in histogram.axes),
        ", ".join([" &times; ".join(f"{bins:,}" for bins in histogram.shape) + " bins", *options]),
        "Rows: " + ", ".join(f"{rows:,} {name.replace('_', ' ')}" for name, rows in totals.items()),
    ]
    return (
        '<div class="tex2jax_ignore mathjax_ignore" '
        'style="display:flex;flex-wrap:wrap;gap:1em;align-items:center">'
        f"{_picture(histogram)}<div>{'<br>'.join(lines)}</div></div>"
    )
