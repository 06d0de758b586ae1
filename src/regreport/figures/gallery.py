"""The images of one study's figures, each drawn once and started as early as possible."""

from collections.abc import Callable, Collection
from functools import cache

from regreport.figures.plot import Figure
from regreport.workers import Worker

_DRAW = "regreport.figures.drawing.draw_all"


class Gallery:
    def __init__(self, worker: Worker, kinds: Collection[str]) -> None:
        self._worker, self._kinds = worker, kinds
        self._ordered: dict[tuple[Figure, str], Callable[[], tuple[list[bytes], set[str]]]] = {}
        self.lacking: set[str] = set()  # Characters that no installed font has.

    def order(self, figure: Figure, *kinds: str) -> None:
        for kind in kinds or self._kinds:
            if (figure, kind) not in self._ordered:
                self._ordered[figure, kind] = cache(self._worker.request(_DRAW, figure.plots, kind))

    def images(self, figure: Figure, kind: str) -> list[bytes]:
        self.order(figure, kind)
        images, lacking = self._ordered[figure, kind]()
        self.lacking |= lacking
        return images

    def check_fonts(self, text: str) -> None:
        """For words that are in no plot. A browser has fonts of its own, but a PDF must embed them."""
        if beyond := "".join(c for c in set(text) if c.isalpha() and c > "\u04ff"):
            self.lacking |= self._worker.request("regreport.figures.typeface.lacking", beyond)()

    def named_images(self, figure: Figure) -> dict[str, bytes]:
        """Each plot as a PNG, under a file name."""
        images = self.images(figure, "png")
        stem = figure.name.replace("_", "-")
        return {f"{stem}-{i}.png" if len(images) > 1 else f"{stem}.png": image for i, image in enumerate(images, 1)}
