"""The picture of each term's η²."""

import numpy as np

from regreport.figures import layers
from regreport.figures.plot import HALF, Area, Axis, Figure, Plot
from regreport.wording.context import Wording

MOST_BARS = 20


def effect_sizes(words: Wording) -> Figure:
    sizes, say = words.results.extras.effect_size, words.say.extras
    if not 1 < len(sizes) <= MOST_BARS:
        return Figure("effect_sizes")
    at, shares = np.arange(len(sizes)), np.array([size.eta_squared for size in sizes])
    bars = Area(layers.pieces(0, shares, shares, 0), layers.pieces(at - 0.35, at - 0.35, at + 0.35, at + 0.35), "bars")
    names = tuple(words.vocabulary.term(words.formula.terms[size.term]) for size in sizes)
    size = (HALF[0], 0.6 + 0.18 * len(sizes))
    plot = Plot(Axis(say.shares_axis(), limits=(0, None)), Axis("", names), [bars], say.shares_caption(), size)
    return Figure("effect_sizes", [plot], say.shares_caption())
