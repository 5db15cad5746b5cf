"""Reads outputs as Awkward arrays, and converts them to Parquet."""

from __future__ import annotations

import json
import os
import uuid
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ._columns import Columns, Layout, Tables
from ._errors import ConfigurationError
from ._parts import Part, Parts, Paths
from ._tables import Batch

# The functions import awkward and pyarrow when they need them, since those would slow the command's start.
if TYPE_CHECKING:
    import awkward
    import pyarrow

# A row group of a Parquet file is held in memory, so it ends at whichever of these comes first.
_ROW_GROUP_BYTES = 128 << 20
_ROW_GROUP_EVENTS = 20_000


def _as_awkward(batch: Batch, layout: Layout) -> awkward.Array:
    import awkward
    from awkward.contents import ListOffsetArray, NumpyArray, RecordArray

    fields = {
        "run": NumpyArray(batch.run),
        "luminosityBlock": NumpyArray(batch.luminosityBlock),
        "event": NumpyArray(batch.event),
    }
    for name, columns in layout.items():
        table = batch[name]
        rows = RecordArray([NumpyArray(table[column]) for column in columns], list(columns))
        fields[name] = ListOffsetArray(awkward.index.Index64(table.offsets), rows)
    return awkward.Array(RecordArray(list(fields.values()), list(fields)))


def _warn_of_shared_events(pieces: list[tuple[Part, Batch]]) -> None:
    """A pattern easily matches a merged output as well as its parts."""
    ids = np.concatenate([np.column_stack([batch.run, batch.luminosityBlock, batch.event]) for _, batch in pieces])
    piece_of_event = np.repeat(np.arange(len(pieces)), [len(batch) for _, batch in pieces])

    order = np.lexsort(ids.T)
    ids = ids[order]
    piece_of_event = piece_of_event[order]
    same_id = (ids[:-1] == ids[1:]).all(axis=1)
    other_piece = piece_of_event[:-1] != piece_of_event[1:]
    shared = np.flatnonzero(same_id & other_piece)
    if len(shared) == 0:
        return

    at = shared[0]
    run, block, event = ids[at]
    first, _ = pieces[piece_of_event[at]]
    second, _ = pieces[piece_of_event[at + 1]]
    warnings.warn(f"event {run}:{block}:{event} is in both {first.path} and {second.path}", stacklevel=3)


def open(
    path: Paths, tables: Tables = None, start: int | None = None, stop: int | None = None, *, columns: Columns = None
) -> awkward.Array:
    """Reads an output of any format: a record for each event, with its ids and a list of rows for each table.

    `path` may also be a pattern such as "out-*.h5", or a list. The outputs are then read one after the other.
    `columns` picks columns, as in ["charge"], ["hits.charge"] or {"hits": ["charge"]}. `start` and `stop` choose
    events as a slice would. The result's `attrs` has the provenance and the units.
    """
    import awkward

    outputs = Parts(path, tables, columns)
    first, end, _ = slice(start, stop).indices(outputs.events)
    pieces = list(outputs.read_range(first, end))
    batches = [batch for _, batch in pieces] or [outputs.read_nothing()]

    arrays = [_as_awkward(batch, outputs.layout) for batch in batches]
    events = arrays[0]
    if len(arrays) > 1:
        _warn_of_shared_events(pieces)
        events = awkward.concatenate(arrays)

    attributes = {
        "provenance": outputs.parts[0].provenance,
        "parts": {str(part.path): part.provenance for part in outputs.parts},
        "units": {name: table.units for name, table in batches[0].tables.items()},
    }
    return awkward.Array(events, attrs=attributes)


def _as_arrow(batch: Batch, layout: Layout) -> pyarrow.Table:
    import awkward

    return awkward.to_arrow_table(_as_awkward(batch, layout), extensionarray=False)


def _check_destination(target: Path, outputs: Parts, force: bool) -> None:
    if not target.exists():
        return
    for part in outputs.parts:
        if target.samefile(part.path):
            raise ConfigurationError(f"{target}: this is the input")
        if target.parent.samefile(part.path) and target.suffix != ".parquet":
            raise ConfigurationError(f"{target}: this is a file of the input")
    if not force:
        raise ConfigurationError(f"{target}: the file exists; force=True replaces it")


def _write_parquet(outputs: Parts, file: Path) -> None:
    import pyarrow.parquet

    schema = _as_arrow(outputs.read_nothing(), outputs.layout).schema
    schema = schema.with_metadata({"provenance": json.dumps(outputs.parts[0].provenance)})
    with file.open("wb") as stream, pyarrow.parquet.ParquetWriter(stream, schema) as writer:
        for part in outputs.parts:
            first = 0
            while first < part.events:
                end = min(first + _ROW_GROUP_EVENTS, part.events)
                group = outputs.read(part, first, end, _ROW_GROUP_BYTES)
                writer.write_table(_as_arrow(group, outputs.layout))
                first += len(group)


def to_parquet(
    path: Paths,
    destination: str | os.PathLike[str],
    tables: Tables = None,
    force: bool = False,
    *,
    columns: Columns = None,
) -> None:
    """Writes what open() gives as a Parquet file, a row group at a time, with the provenance in its metadata."""
    outputs = Parts(path, tables, columns)
    target = Path(destination)
    _check_destination(target, outputs, force)

    # The file gets its name only when it is whole.
    temporary = target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        _write_parquet(outputs, temporary)
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)
