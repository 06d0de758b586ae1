"""Make Regreport Sans, a subset of Adobe's Source Sans 3. Its licence (OFL.txt) asks that a changed font be renamed.

Usage: python make_fonts.py FOLDER, where FOLDER holds the TTF files of the npm package source-sans, version 3.52.
"""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

STYLES = {"Regular": "Regular", "Semibold": "Bold", "It": "Italic"}
# Latin with Vietnamese, combining marks, Greek, Cyrillic, punctuation, raised and lowered digits, currency, maths.
CHARACTERS = (
    "20-17F,192,1A0-1A1,1AF-1B0,218-21B,232-233,2C6-2DD,300-30C,323,327-328,384-3CE,400-45F,490-491,1E9E,1EA0-1EF9,"
    "2000-206F,2070-209C,20A0-20BF,2113,2116,2122,2126,2190-2193,2202-2265,25A0,25B2,25C6,25CB,25CF,2713"
)

for source, style in STYLES.items():
    font = TTFont(Path(sys.argv[1]) / f"SourceSans3-{source}.ttf", recalcTimestamp=False)
    features = ["kern", "mark", "mkmk", "ccmp"]
    cutter = subset.Subsetter(subset.Options(layout_features=features, hinting=False, name_IDs=[0, 1, 2, 4, 6, 13, 14]))
    cutter.populate(unicodes=subset.parse_unicodes(CHARACTERS))
    cutter.subset(font)
    names = {1: "Regreport Sans", 2: style, 4: f"Regreport Sans {style}", 6: f"RegreportSans-{style}"}
    for record in font["name"].names:
        record.string = names.get(record.nameID, record.string)
    for flavor in (None, "woff2"):
        font.flavor = flavor
        font.save(Path(__file__).with_name(f"RegreportSans-{style}.{flavor or 'ttf'}"))
