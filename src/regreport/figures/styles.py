"""The colours, lines and markers of the plots."""

from typing import Any

from matplotlib.colors import to_rgb

from regreport.figures.plot import Area, Line, Points

INK, GREY, GRID, DOTS = "#1c2430", "#66707c", "#e8ebef", "#3d5670"
# Okabe and Ito's colour-blind-safe hues. Shapes and dashes repeat the distinction for greyscale.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#b8860b", "#1c2430")
MARKERS = "o^sDvP"
DASHES = ((), (4, 1.6), (1, 1.2), (5, 1.4, 1, 1.4), (2.4, 1.2), (7, 2))
# The lengths are in units of the text's size.
LEGEND_STYLE: dict[str, Any] = {"frameon": False, "labelcolor": INK, "borderpad": 0, "borderaxespad": 0, "numpoints": 1}
LEGEND_STYLE |= {"handlelength": 2.1, "handletextpad": 0.4, "columnspacing": 1.2, "labelspacing": 0.4}


def line_style(line: Line) -> dict[str, Any]:
    colour, width, dashes = {
        "fit": (COLOURS[line.series], 1.6, ()),
        "beyond": (COLOURS[line.series], 1.1, (2.5, 2)),
        "trend": (INK, 1.1, ()),
        "series": (COLOURS[line.series], 1.5, DASHES[line.series]),
        "accent": (COLOURS[1], 1.4, ()),
        "alternative": (COLOURS[1], 1.4, DASHES[1]),
        "guide": (GREY, 0.7, ()),
        "dashed": (GREY, 0.8, (4, 3)),
        "link": ("#b9c2cc", 0.6, ()),
        "thin": (COLOURS[line.series], 0.9, ()),
    }[line.style]
    return {"color": colour, "linewidth": width, "linestyle": (0, dashes) if dashes else "-", "solid_capstyle": "butt"}


def area_style(area: Area) -> dict[str, Any]:
    colour = to_rgb(COLOURS[1 if area.style == "accent" else area.series])
    opacity = {"band": 0.2, "outer band": 0.08, "bars": 0.25, "accent": 0.45, "solid": 0.9}[area.style]
    return {"facecolor": (*colour, opacity), "edgecolor": colour if area.style == "bars" else "none", "linewidth": 0.6}


def marker_style(points: Points) -> dict[str, Any]:
    style = {
        "linestyle": "none",
        "marker": MARKERS[points.series],
        "color": COLOURS[points.series],
        "markeredgewidth": 0,
    }
    if points.style == "marked":
        return style | {"marker": "D", "color": COLOURS[1], "markersize": 5.5, "markeredgewidth": 0.6, "mec": "white"}
    if points.style == "faint":
        return style | {"markersize": 3.4, "alpha": 0.42}
    return style | ({"markersize": 5.5} if points.style == "estimate" else {"markersize": 4, "alpha": 0.6})
