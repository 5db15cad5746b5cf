from __future__ import annotations

import json
import os
import uuid
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from . import _native
from ._errors import ConfigurationError

if TYPE_CHECKING:  # awkward and pyarrow are imported on use, since they would slow the command's start
    import awkward

_ID_FIELDS = ("run", "luminosityBlock", "event")
_ROW_GROUP_BYTES = 128 << 20


class _Reader:
    def __init__(self, path: str | os.PathLike[str], tables: Sequence[str] | None) -> None:
        self._output = _native.Output(Path(path))
        self._ids = self._output.ids()
        stored = self._output.tables()
        self._tables = stored if tables is None else [tables] if isinstance(tables, str) else tables
        for name in self._tables:
            if name not in stored:
                raise ConfigurationError(f"{path} has no table '{name}'; it has {', '.join(stored)}")
            if name in _ID_FIELDS:
                raise ConfigurationError(f"{path}: the table '{name}' clashes with the events' id; leave it out")
        self.events = len(self._ids[0])
        self.provenance = json.loads(self._output.provenance() or "{}")
        if not self.provenance.get("complete", True):
            warnings.warn(f"{path} is marked as incomplete", stacklevel=3)

    def read(self, start: int, stop: int) -> awkward.Array:
        import awkward
        from awkward.contents import ListOffsetArray, NumpyArray, RecordArray

        fields = {name: NumpyArray(values[start:stop]) for name, values in zip(_ID_FIELDS, self._ids, strict=True)}
        units = {}
        for name in self._tables:
            columns, units[name], offsets = self._output.read(self._output.tables().index(name), start, stop)
            contents = [NumpyArray(values) for values in columns.values()]
            fields[name] = ListOffsetArray(awkward.index.Index64(offsets), RecordArray(contents, list(columns)))
        records = RecordArray(list(fields.values()), list(fields))
        return awkward.Array(records, attrs={"provenance": self.provenance, "units": units})


def open(
    path: str | os.PathLike[str], tables: Sequence[str] | None = None, start: int | None = None, stop: int | None = None
) -> awkward.Array:
    """Reads an output of any format: a record for each event, with its ids and a list of rows for each table.

    `start` and `stop` choose events as a slice would. Its `attrs` has the provenance and the units.
    """
    reader = _Reader(path, tables)
    return reader.read(*slice(start, stop).indices(reader.events)[:2])


def to_parquet(
    path: str | os.PathLike[str],
    destination: str | os.PathLike[str],
    tables: Sequence[str] | None = None,
    force: bool = False,
) -> None:
    """Writes what open() gives as a Parquet file, a row group at a time, with the provenance in its metadata."""
    import awkward
    import pyarrow.parquet

    reader = _Reader(path, tables)
    target = Path(destination)
    if target.exists() and target.samefile(path):
        raise ConfigurationError(f"{target}: this is the input")
    if target.exists() and not force:
        raise ConfigurationError(f"{target}: the file exists; force=True replaces it")

    sample = reader.read(0, 16)
    group = max(1, _ROW_GROUP_BYTES * len(sample) // max(sample.nbytes, 1))
    schema = awkward.to_arrow_table(sample, extensionarray=False).schema
    schema = schema.with_metadata({"provenance": json.dumps(reader.provenance)})
    temporary = target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        with pyarrow.parquet.ParquetWriter(temporary, schema) as writer:
            for start in range(0, reader.events, group):
                writer.write_table(awkward.to_arrow_table(reader.read(start, start + group), extensionarray=False))
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)
