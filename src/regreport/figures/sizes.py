"""A figure at another size than the report's: on a slide, or on an answer sheet."""

from dataclasses import replace

from regreport.figures.groups import sideways_if_crowded
from regreport.figures.plot import HALF, Figure, Plot

_ENLARGEMENT = 1.35  # Plots are drawn smaller than they are shown, so that their text can be read across a room.


def halved(figure: Figure) -> Figure:
    """Return the figure with each plot half a page wide."""
    plots = [replace(plot, size=(HALF[0], max(1.9, 0.6 + 0.115 * len(plot.y.categories)))) for plot in figure.plots]
    return replace(figure, plots=list(map(sideways_if_crowded, plots)))


def grid_on_slide(count: int) -> tuple[int, float, float]:
    """Return the rows of a figure with this many plots, and the width and height of each plot in inches."""
    rows = 1 if count <= 3 else 2 if count <= 6 else 3
    if count == 1:
        return rows, 5.2, 3.55
    return rows, 8.9 / -(-count // rows), 2.75 if rows == 1 else 3.5 / rows


def for_slide(figure: Figure) -> Figure:
    rows, width, height = grid_on_slide(len(figure.plots) or 1)

    def resized(plot: Plot) -> Plot:
        scale = _ENLARGEMENT if rows == 1 else 1.15
        plot = sideways_if_crowded(replace(plot, size=(width / scale, height / scale)))
        scale = min(scale, height / (0.6 + 0.115 * len(plot.y.categories)))  # Every category keeps its name.
        return replace(plot, size=(width / scale, height / scale))

    return replace(figure, plots=list(map(resized, figure.plots)))
