"""Writes the example data. All of it is simulated: no row describes a real student, plant or home."""

from pathlib import Path

import numpy as np
import pandas as pd

here, rng = Path(__file__).parent, np.random.default_rng(12)

hours = rng.uniform(2, 20, 80).round(1)
score = (52 + 1.7 * hours + rng.normal(0, 6, 80)).round()
pd.DataFrame({"hours": hours, "score": score.astype(int)}).to_csv(here / "exam.csv", index=False)

means = {"compost": 16.5, "control": 12, "mineral": 17.5, "seaweed": 13}
fertilizer = rng.permutation(np.repeat(list(means), 12))
height = rng.normal([means[name] for name in fertilizer], 2.4).round(1)
pd.DataFrame({"fertilizer": fertilizer, "height": height}).to_csv(here / "seedlings.csv", index=False)

premium = {"centre": 1.45, "harbour": 1.2, "suburbs": 1}
district = rng.choice(list(premium), 150)
area = rng.lognormal(4.6, 0.4, 150).round()
price = (4500 * area**0.85 * [premium[name] for name in district] * rng.lognormal(0, 0.14, 150)).round(-3)
homes = {"district": district, "area": area.astype(int), "price": price.astype(int)}
pd.DataFrame(homes).to_csv(here / "homes.csv", index=False)
