"""Shares a document's blocks among slides: a new one at each heading, and more where an idea needs the room.

No layout engine is at hand here, so heights are estimated, on the large side, from the sizes in html/slides.css.
"""

import math
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace

from regreport.document import blocks as b
from regreport.figures.plot import Figure
from regreport.figures.sizes import grid_on_slide
from regreport.mathematics import lines, tree
from regreport.records import read_only

# In ems of the slide's text, of which an inch has 72 / 14.
_INCH = 72 / 14
_WIDTH, _HEIGHT, _BESIDE = 9 * _INCH, 4.25 * _INCH, 3.55 * _INCH
_LETTER, _SYMBOL, _LINE, _GAP = 0.47, 0.48, 1.28, 0.55
_SMALL, _CAPTION, _TITLE = 0.82, 0.72, 1.55  # The sizes of tables and code, of captions and of titles.
_COVER_TITLE, _COVER_MARGIN = 2.3, 7  # The size of the first slide's title, and the further room that it takes.
_LEAST_SCALE = 0.86  # Text shrinks this far to keep an idea on one slide.
_MOST_ROWS = 12


@read_only()
class Slide:
    title: b.HeadingBlock | None
    blocks: list[b.Block]
    picture: b.Picture | None = None
    scale: float = 1.0  # Of the text.
    plot_width: float = 0  # In ems.


def slides_of(blocks: Sequence[b.Block]) -> list[Slide]:
    ideas: list[tuple[b.HeadingBlock | None, list[b.Block]]] = [(None, [])]
    for block in blocks:
        if isinstance(block, b.HeadingBlock | b.PageBreak):
            ideas.append((block if isinstance(block, b.HeadingBlock) else ideas[-1][0], []))
        else:
            ideas[-1][1].extend(_parts(block))
    shown: set[Figure] = set()
    return [slide for title, parts in ideas for slide in _idea(title, parts, shown)]


def _parts(block: b.Block) -> list[b.Block]:
    """Return a block as pieces that may go on different slides."""
    if isinstance(block, b.Picture):
        return [*block.beside, replace(block, beside=[])]
    if isinstance(block, b.TableBlock) and len(block.rows) > _MOST_ROWS:
        size = math.ceil(len(block.rows) / math.ceil(len(block.rows) / _MOST_ROWS))
        return [replace(block, rows=block.rows[at : at + size]) for at in range(0, len(block.rows), size)]
    if isinstance(block, b.Equations) and _height(block, _WIDTH) > _HEIGHT and (half := len(block.rows) // 2):
        return [*_parts(b.Equations(block.rows[:half])), *_parts(b.Equations(block.rows[half:]))]
    if isinstance(block, b.Items) and _height(block, _WIDTH) > _HEIGHT:
        return [b.Items([item], block.first and block.first + i) for i, item in enumerate(block.items)]
    return [block]


def _idea(title: b.HeadingBlock | None, parts: list[b.Block], shown: set[Figure]) -> Iterator[Slide]:
    """Yield an idea's slides, and add its figures to `shown`.

    A figure shares its slide with the text before it, or else with the last paragraph of that. One that has been shown
    already comes again only if all the text fits.
    """
    if title and title.level == 1 and not parts:
        yield Slide(title, [])
    size, more = (_COVER_TITLE, _COVER_MARGIN) if title and title.level == 1 else (_TITLE, 0)
    extra_lines = int(1.08 * size * _length(b.plain(title.text)) / _WIDTH) if title else 0
    height = _HEIGHT - 1.15 * size * extra_lines - more
    waiting: list[b.Block] = []
    for part in parts:
        if not isinstance(part, b.Picture):
            waiting.append(part)
            continue
        plot_width, *room = _layout(part.figure, height)
        starts = [i for i in range(len(waiting)) if not _continues(waiting[i])]
        first = next((i for i in (0, *starts[-1:]) if _scale(waiting[i:], *room) >= _LEAST_SCALE), len(waiting))
        if first and part.figure in shown:
            continue
        shown.add(part.figure)
        yield from _text_slides(title, waiting[:first], height)
        yield Slide(title, waiting[first:], part, min(_scale(waiting[first:], *room), 1.14), plot_width)
        waiting = []
    yield from _text_slides(title, waiting, height)


def _continues(block: b.Block) -> bool:
    return isinstance(block, b.Equations) or (isinstance(block, b.Paragraph) and block.role == "equation")


def _text_slides(title: b.HeadingBlock | None, blocks: list[b.Block], height: float) -> Iterator[Slide]:
    scale = _scale(blocks, _WIDTH, height)
    if scale >= _LEAST_SCALE or len(blocks) == 1:
        yield from [Slide(title, blocks, scale=scale)] * bool(blocks)
        return
    heights = [min(_height(block, _WIDTH), height) for block in blocks]

    def cost(cut: int) -> float:
        return abs(sum(heights[:cut]) - sum(heights[cut:])) + height * _continues(blocks[cut])

    cut = min(range(1, len(blocks)), key=cost)
    yield from _text_slides(title, blocks[:cut], height)
    yield from _text_slides(title, blocks[cut:], height)


def _layout(figure: Figure, height: float) -> tuple[float, float, float]:
    """Return the width of each plot, and the width and the height that the figure leaves for text."""
    rows, across, up = grid_on_slide(len(figure.plots))
    alone = len(figure.plots) == 1
    caption = _CAPTION * _text_height(figure.caption, (0.9 * across * _INCH if alone else _WIDTH) / _CAPTION)
    plots = min(rows * up * _INCH, height - caption)
    return across * plots / (rows * up), *((_BESIDE, height) if alone else (_WIDTH, height - caption - plots))


def _scale(blocks: Sequence[b.Block], width: float, height: float) -> float:
    """Return the largest size of text at which the blocks fit."""
    sizes = (percent / 100 for percent in range(126, 30, -2))
    return next((s for s in sizes if s * sum(_height(block, width / s) for block in blocks) <= height), 0.3)


def _length(text: str) -> float:
    return _LETTER * sum(2.2 if unicodedata.east_asian_width(c) in "WF" else 1.3 if c.isupper() else 1 for c in text)


def _text_height(text: str, width: float) -> float:
    return math.ceil(_length(text) / (width - 2)) * _LINE + _GAP if text else 0


def _height(block: b.Block, width: float) -> float:
    if isinstance(block, b.Paragraph):
        return _text_height(b.plain(block.text), width)
    if isinstance(block, b.Equations):
        return _equations_height(block, width)
    if isinstance(block, b.Items):
        return sum(_height(inner, width - 1.5) for item in block.items for inner in item)
    if isinstance(block, b.Code):
        return sum(_text_height(line or " ", 0.75 * width / _SMALL) for line in block.text.splitlines()) + 1
    if isinstance(block, b.Question):
        return _text_height(block.prompt, width) + sum(_height(inner, width - 1) for inner in block.answer)
    if isinstance(block, b.Card | b.TableBlock):
        return _SMALL * _table_height(block.as_table() if isinstance(block, b.Card) else block, width / _SMALL)
    return _HEIGHT


def _equations_height(block: b.Equations, width: float) -> float:
    """Return the height of equations that break before a relation or, failing that, between terms."""
    aligned = lines.aligned(block.rows)
    room = (width - 2) / _SYMBOL - max((lines.width(line.left) for line in aligned), default=0)
    height = 2 * _GAP
    for left, right in aligned:
        if max(map(lines.width, tree.terms(right)), default=0) > room:
            return math.inf
        sides = [right] if lines.width(right) <= room else filter(None, tree.split_before(right, "relation"))
        for side in sides:
            count = 1 if lines.width(side) <= room else math.ceil(1.3 * lines.width(side) / room)
            height += count * (1.35 * tree.levels(left + side) + 0.4)
    return height


def _table_height(table: b.TableBlock, width: float) -> float:
    """Return the height of a table whose columns of text share the width that its numbers leave."""
    rows = [table.header, *table.rows]
    widths = [1.1 * max(map(_length, column)) + 1.2 for column in zip(*rows, strict=True)]
    of_text = sum(widths[j] for j in table.text_columns)
    left = width - (sum(widths) - of_text)
    if left < min(of_text, 8 * len(table.text_columns)):
        return math.inf
    share = min(1, left / of_text) if of_text else 1
    lines = [
        max([1, *(math.ceil(1.1 * _length(row[j]) / (share * widths[j] - 1)) for j in table.text_columns)])
        for row in rows
    ]
    notes = _text_height(table.caption, width) + _text_height(table.note, width)
    return _LINE * sum(lines) + 0.25 * len(rows) + notes + 1
