from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest

from regreport.cli.main import main

collect_ignore = [] if find_spec("pyarrow") else ["reading/test_bulk.py"]


def pytest_addoption(parser):
    parser.addoption(
        "--renew-snapshots", action="store_true", help="Store the documents as tests/snapshots makes them."
    )


@pytest.fixture
def plants():
    """Simulated, with a straight line in light, a difference between soils, and well-behaved errors."""
    rng = np.random.default_rng(4)
    light, soil = rng.uniform(2, 14, 60).round(1), np.tile(["clay", "loam", "sand"], 20)
    water = rng.lognormal(3, 0.6, 60).round(1)
    height = (20 + 1.5 * light + 3 * (soil == "loam") + rng.normal(0, 2.5, 60)).round(1)
    return pd.DataFrame({"height": height, "light": light, "water": water, "soil": soil})


@pytest.fixture
def folder(tmp_path, monkeypatch, plants):
    """The current folder, holding only plants.csv."""
    monkeypatch.chdir(tmp_path)
    plants.to_csv("plants.csv", index=False)
    return tmp_path


@pytest.fixture
def command(folder, capsys):
    """Runs the command in that folder, and gives its status, output and error output."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run
