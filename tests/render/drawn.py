"""Reads the plots of a saved page as a person would: each mark is placed by the numbers printed along the axes."""

import base64
import re
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import numpy as np
from fontTools.agl import toUnicode
from fontTools.ttLib import TTFont

FONT = Path(__file__).parents[2] / "templates/fonts/RegreportSans-Regular.ttf"
SVG, LINK = "{http://www.w3.org/2000/svg}", "{http://www.w3.org/1999/xlink}href"
NUMBER = r"-?\d*\.?\d+(?:e-?\d+)?"
TOLERANCE = 0.5  # In points, of which an inch has 72.


def plots_of(page):
    images = re.findall(r'<img src="data:image/svg\+xml;base64,([^"]*)', page)
    return [DrawnPlot(ElementTree.fromstring(base64.b64decode(image))) for image in images]


@cache
def glyph_letters():
    font = TTFont(FONT)
    letters = {name: chr(code) for code, name in sorted(font.getBestCmap().items(), reverse=True)}
    return [letters.get(name) or toUnicode(name) for name in font.getGlyphOrder()]


def letter(link):
    """Letters are drawn as outlines, which matplotlib names by their character or, from 3.11, by their glyph."""
    number = int(link.rpartition("-")[2], 16)
    return glyph_letters()[number] if matplotlib.__version_info__ >= (3, 11) else chr(number)


def numbers(text):
    return np.array(re.findall(NUMBER, text), dtype=float)


def strokes(path):
    """Return the corners of each unbroken part of a path."""
    parts = [
        (numbers(part).reshape(-1, 2), "z" in part) for part in path.get("d", "").replace("h.1", "").split("M")[1:]
    ]
    return [np.vstack([corners, corners[:1]]) if closed else corners for corners, closed in parts]


def distance_to(line, points):
    """Return how far the farthest of the points is from the line through those corners."""
    start, step = line[:-1], np.diff(line, axis=0)
    offset = points[:, None] - start
    share = np.clip((offset * step).sum(axis=2) / np.fmax((step**2).sum(axis=1), 1e-12), 0, 1)
    return np.linalg.norm(offset - share[..., None] * step, axis=2).min(axis=1).max()


def scale(ticks):
    """Return the function from values to places. Categories count from 0."""
    places, labels = zip(*ticks, strict=True)
    try:
        values = [float(label.replace("−", "-").replace(",", "")) for label in labels]
    except ValueError:
        values = range(len(labels))
    line = np.poly1d(np.polyfit(values, places, 1)) if len(ticks) > 1 else np.poly1d([0, places[0]])
    assert np.abs(line(values) - places).max() < TOLERANCE, f"the ticks are uneven: {ticks}"
    return line


class DrawnPlot:
    def __init__(self, svg):
        self.size = numbers(svg.get("viewBox"))[2:]
        self.dots, self.markers, self.lines, self.areas, self.rules, self.texts = [], [], [], [], [], []
        self._read(svg, inside=False)
        frame = svg.find(f".//{SVG}clipPath/{SVG}rect")
        assert frame is not None, "nothing is drawn between the axes"
        left, bottom = float(frame.get("x")), float(frame.get("y")) + float(frame.get("height"))
        level = [(place, text) for place, text, turned in self.texts if not turned]
        marks = sorted(a[0] for a, b in self.rules if a[0] == b[0])
        below = [text for _, text in sorted((x, text) for (x, y), text in level if 6 < y - bottom < 14)]
        beside = [(y, text) for (x, y), text in level if x < left - 3 and y < bottom + 4]
        grid = sorted({a[1] for a, b in self.rules if a[1] == b[1]})
        self.x_ticks = list(zip(marks, below, strict=False))
        self.y_ticks = [(at, text) for at in grid for y, text in beside if abs(y - 2.6 - at) < 0.5]
        self.x, self.y = (scale(ticks) if ticks else None for ticks in (self.x_ticks, self.y_ticks))
        self.words = [text for _, text, _ in self.texts]
        self.x_label = " ".join(text for (_, y), text in level if y - bottom >= 14)
        self.y_label = " ".join(text for _, text, turned in self.texts if turned)

    def _read(self, element, inside):
        """Marks are clipped to the space between the axes. The axes, the legend and the words are not."""
        inside, style = inside or "clip-path" in element.attrib, element.get("style", "")
        if element.tag == f"{SVG}defs" or re.search(r"opacity: 0(;|$)", style):
            return
        if "scale" in (transform := element.get("transform", "")) and element.tag == f"{SVG}g":
            text = "".join(letter(use.get(LINK)) for use in element.iter(f"{SVG}use"))
            self.texts.append((numbers(transform)[:2], text, "rotate" in transform))
        elif element.tag == f"{SVG}use" and inside:
            self.markers.append((float(element.get("x")), float(element.get("y"))))
        elif element.tag == f"{SVG}path":
            for corners in strokes(element):
                if not inside:
                    self.rules += [corners] if len(corners) == 2 else []
                elif "linecap: round" in style and np.ptp(corners, axis=0).max() < 0.2:
                    self.dots.append(corners[0])
                elif len(corners) > 1:
                    (self.lines if "fill: none" in style else self.areas).append(corners)
        else:
            for child in element:
                self._read(child, inside)

    def place(self, x, y):
        return np.column_stack(np.broadcast_arrays(self.x(np.asarray(x, float)), self.y(np.asarray(y, float))))

    def has_points(self, x, y, *, among, sideways=0):
        """Whether those marks are these points and no others, each moved across by `sideways` at most."""
        wanted, found = self.place(x, y), np.reshape(among, (-1, 2))
        near = (abs(wanted[:, None] - found) <= [TOLERANCE + sideways * abs(self.x[1]), TOLERANCE]).all(axis=2)
        return len(wanted) == len(found) and near.any(axis=0).all() and near.any(axis=1).all()

    def has_line(self, x, y, among=None):
        wanted = self.place(x, y)
        visible = wanted[((wanted >= 0) & (wanted <= self.size)).all(axis=1)]
        shapes = self.lines if among is None else among
        return any(max(distance_to(shape, visible), distance_to(wanted, shape)) < TOLERANCE for shape in shapes)

    def has_band(self, x, low, high):
        x, low, high = np.broadcast_arrays(x, low, high)
        return self.has_line([*x, *x[::-1], x[0]], [*low, *high[::-1], low[0]], among=self.areas)

    def has_segments(self, x0, y0, x1, y1):
        ends = zip(*np.broadcast_arrays(*map(np.atleast_1d, (x0, y0, x1, y1))), strict=True)
        return all(self.has_line([a, c], [b, d]) for a, b, c, d in ends)

    def values(self, corners):
        """Return the x and the y of those places."""
        across, up = np.transpose(corners)
        return (across - self.x[0]) / self.x[1], (up - self.y[0]) / self.y[1]

    def labels_near(self, x, y):
        point = self.place(x, y)[0]
        return [text for place, text, _ in self.texts if (abs(place - point) < [45, 10]).all()]
