"""Turns a file or a DataFrame into typed columns, with a note on every decision.

`formats` picks a reader, which returns `Contents`. `Table` then types each column, through `kinds`, when it is used.
"""

from regreport.reading.contents import EVERY_COLUMN, Note
from regreport.reading.formats import read_table
from regreport.reading.new_cases import read_like, table_of
from regreport.reading.scales import use_codes_in_condition, use_codes_in_formulas
from regreport.reading.source import Source
from regreport.reading.summary import describe
from regreport.reading.table import Table
from regreport.reading.writing import csv_bytes, guarded

__all__ = [
    "EVERY_COLUMN",
    "Note",
    "Source",
    "Table",
    "csv_bytes",
    "describe",
    "guarded",
    "read_like",
    "read_table",
    "table_of",
    "use_codes_in_condition",
    "use_codes_in_formulas",
]
