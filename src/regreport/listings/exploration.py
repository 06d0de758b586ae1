"""The R and Python code that makes the summaries, correlations and scatterplots of a first look at the data."""

from collections.abc import Iterator
from functools import cached_property

from regreport.listings.plan import file_to_read
from regreport.listings.python_expressions import PythonWriter
from regreport.listings.r_expressions import RWriter
from regreport.listings.scope import Scope
from regreport.listings.source_text import bracketed, paragraphs, string
from regreport.records import read_only
from regreport.results import Results
from regreport.results.absent import needed
from regreport.results.exploration import Explored


@read_only(eq=False)
class ExploringCode:
    results: Results
    most_scattered: int

    @cached_property
    def _delimiter(self) -> str | None:
        return needed(self.results.exploration).plain_delimiter()

    @property
    def augmented(self) -> bool:
        return self._delimiter is None

    @property
    def file_name(self) -> str:
        return file_to_read(needed(self.results.source), self.augmented)

    def _header(self, name: str) -> str:
        return needed(self.results.source).csv_spelling(name) if self.augmented else name

    @cached_property
    def _scope(self) -> Scope:
        learned = self.results.learned if self.results.has_model else {}
        return Scope(self.results.columns, learned, same_rows=False)

    def _key(self, found: Explored) -> str:
        return string(self._header(found.node.head) if found.node.kind == "name" else found.node.text)

    def _lists(self) -> Iterator[tuple[str, list[str]]]:
        found = needed(self.results.exploration)
        keys = list(map(self._key, found.distributions))
        shown = [keys[i] for i in found.closest(self.most_scattered)]
        lists = {
            "numbers": keys,
            "categories": list(map(self._key, found.categories)),
            "shown": shown * (len(keys) > 1),
        }
        return ((name, items) for name, items in lists.items() if items)

    def _separator(self, equals: str) -> list[str]:
        return [f"sep{equals}{string(self._delimiter)}"] if self._delimiter not in (None, ",") else []

    def r(self) -> str:
        settings = [*self._separator(" = "), *['fileEncoding = "UTF-8-BOM"'] * self.augmented, "check.names = FALSE"]
        reading = [
            bracketed("data <- read.csv(", [string(self.file_name), *settings, 'na.strings = c("", "NA")'], ")", "  ")
        ]
        write = RWriter(self._scope, {name: self._header(name) for name in self.results.columns})
        for found in needed(self.results.exploration).distributions:
            column = f"data[[{self._key(found)}]]"
            if found.node.kind != "name":
                reading.append(f"{column} <- with(data, as.numeric({write(found.node)}))")
            elif found.column.kind == "date":
                reading.append(f'{column} <- as.numeric(as.POSIXct({column}, tz = "UTC")) / 86400')
        uses = {
            "numbers": [
                "summary(numbers)",
                "sapply(numbers, sd, na.rm = TRUE)",
                'cor(numbers, use = "pairwise.complete.obs")',
            ],
            "categories": ["lapply(categories, table)"],
            "shown": ["pairs(shown)"],
        }
        steps = [
            [bracketed(f"{name} <- data[c(", [", ".join(keys)], ")]", "  "), *uses[name]]
            for name, keys in self._lists()
        ]
        return paragraphs(reading, *steps) if steps else ""

    def python(self) -> str:
        settings = [*self._separator("="), 'keep_default_na=False, na_values=["", "NA"]']
        reading = [bracketed("data = pd.read_csv(", [string(self.file_name), *settings], ")", "    ")]
        write, imports = PythonWriter(self._scope, lambda name: f"data[{string(self._header(name))}]"), {"pandas as pd"}
        for found in needed(self.results.exploration).distributions:
            column = f"data[{self._key(found)}]"
            if found.node.kind != "name":
                reading.append(f"{column} = {write.numeric(found.node).text}")
                imports.add("numpy as np")
            elif found.column.kind == "date":
                reading.append(f"{column} = (pd.to_datetime({column}) - pd.Timestamp(0)) / pd.Timedelta(days=1)")
        uses = {
            "numbers": ["print(numbers.describe())", "print(numbers.corr())"],
            "categories": ["for name in categories:", "    print(categories[name].value_counts())"],
            "shown": ["pd.plotting.scatter_matrix(shown)"],
        }
        steps = [
            [bracketed(f"{name} = data[[", [", ".join(keys)], "]]", "    "), *uses[name]]
            for name, keys in self._lists()
        ]
        return paragraphs([f"import {module}" for module in sorted(imports)], reading, *steps) if steps else ""
