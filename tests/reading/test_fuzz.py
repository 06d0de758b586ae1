"""Damaged files of every format give a result or a refusal. FUZZ_ROUNDS and FUZZ_SEED make the run longer or new."""

import gzip
import json
import os
import random
from contextlib import suppress
from pathlib import Path

import pytest

import regreport

PIECES = [
    *(character.encode() for character in ",;\t| \n\r\"'.-%$()#=\0é体−"),
    *(
        b"NA",
        b"Total",
        b"1e999",
        b"1e-320",
        b"9" * 400,
        b"-0",
        b"TRUE",
        b"01/02/2024",
        b"0001-01-01",
        b"1,234",
        b"\xff",
    ),
    *(b"\xef\xbb\xbf", b"sep=;\n", b"height", b"soil", b"\n\n", b'""', b" kg"),
]
FORMULAS = ["height ~ light", "height ~ .", "log(height) ~ light * soil", "height ~ factor(light)", "y ~ n + g"]
OPTIONS = [{}, {}, {}, {"na": "1"}, {"decimal": ","}, {"date_format": "dmy"}, {"exclude": "1-2"}, {"id": "soil"}]
OPTIONS += [{"where": "light > 4"}, {"predict": "light=5, water=9, soil=clay"}, {"weights": "water"}]


def damaged(content, chance):
    content = bytearray(content)
    for _ in range(chance.choice([1, 1, 2, 5])):
        at, piece, way = chance.randrange(len(content) + 1), chance.choice(PIECES), chance.randrange(8)
        if way == 0:
            content = content.replace(chance.choice([b",", b".", b"\n", b"1", b"clay"]), piece)
        elif way == 1:
            del content[at : at + chance.choice([1, 9, 10**6])]
        else:
            content[at : at + chance.choice([0, 1, len(piece)])] = piece
    return bytes(content)


@pytest.fixture
def samples(folder, plants):
    import pyreadstat

    few = plants[:15]
    few.to_excel("plants.xlsx", index=False)
    pytest.importorskip("pyarrow")
    few.to_parquet("plants.parquet")
    pyreadstat.write_sav(few, "plants.sav")
    pyreadstat.write_dta(few, "plants.dta")
    texts = [few.to_csv(index=False), few.to_csv(sep=";", decimal=","), few.to_string(), few[:3].to_csv(index=False)]
    stored = [Path(f"plants.{ending}").read_bytes() for ending in ("xlsx", "parquet", "sav", "dta")]
    r_data = gzip.decompress((Path(__file__).parent / "files/survey.rds").read_bytes())
    return [*(text.encode() for text in 3 * texts), texts[0].encode("utf-16"), *stored, r_data]


def test_a_damaged_file_gives_a_result_or_a_refusal(samples):
    chance, results = random.Random(int(os.environ.get("FUZZ_SEED", "1"))), 0
    for _ in range(int(os.environ.get("FUZZ_ROUNDS", "150"))):
        Path("damaged").write_bytes(damaged(chance.choice(samples), chance))
        with suppress(regreport.RegreportError):
            analysis = regreport.analyze("damaged", chance.choice(FORMULAS), **chance.choice(OPTIONS))
            results += bool(json.dumps(analysis.to_dict(), allow_nan=False))
    assert results > 10
