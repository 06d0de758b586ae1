"""Reads Parquet files a column at a time."""

import pyarrow as pa
from pyarrow import parquet

from regreport.reading.contents import Cells, Contents, TypedColumn
from regreport.reading.frames import check_cells, check_not_empty, read_series
from regreport.reading.source import reading_as

_KIND = "a Parquet file"


def read_parquet(data: bytes) -> Contents:
    with reading_as(_KIND):
        file = parquet.ParquetFile(pa.BufferReader(data))
        keys, n_rows = file.schema_arrow.names, file.metadata.num_rows
        index = (file.schema_arrow.pandas_metadata or {}).get("index_columns", ())
    check_not_empty(n_rows, len(keys))
    check_cells(n_rows, len(keys))
    names = ["rownames" if key == "__index_level_0__" else key.strip() for key in keys]

    def fetch(position: int) -> Cells | TypedColumn:
        with reading_as(_KIND):
            stored = file.read([keys[position]]).column(0)
            stored.validate(full=True)
            if len(stored) != n_rows:
                raise ValueError(f"the column '{names[position]}' is cut short")
            series = stored.to_pandas(date_as_object=False)
        return read_series(names[position], series)

    unnamed = frozenset(name for name, key in zip(names, keys, strict=True) if key in index)
    return Contents(names, n_rows, fetch, unnamed=unnamed)
