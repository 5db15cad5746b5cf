"""Converts outputs to Parquet and to ROOT, a piece at a time."""

from __future__ import annotations

import json
import os
import uuid
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._columns import ID_FIELDS, Columns, Layout, Tables
from ._errors import ConfigurationError
from ._outputs import as_awkward
from ._parts import Parts, Paths
from ._tables import Batch

# The functions import their libraries when they need them, since those would slow the command's start.
if TYPE_CHECKING:
    import pyarrow

# A piece is held in memory, so it ends at whichever of these comes first.
_PIECE_BYTES = 128 << 20
_PIECE_EVENTS = 20_000


def _pieces(outputs: Parts) -> Iterator[Batch]:
    for part in outputs.parts:
        first = 0
        while first < part.events:
            end = min(first + _PIECE_EVENTS, part.events)
            piece = outputs.read(part, first, end, _PIECE_BYTES)
            yield piece
            first += len(piece)


def _check_destination(target: Path, suffix: str, outputs: Parts, force: bool) -> None:
    if not target.exists():
        return
    for part in outputs.parts:
        if target.samefile(part.path):
            raise ConfigurationError(f"{target}: this is the input")
        if target.parent.samefile(part.path) and target.suffix != suffix:
            raise ConfigurationError(f"{target}: this is a file of the input")
    if not force:
        raise ConfigurationError(f"{target}: the file exists; force=True replaces it")


def _export(outputs: Parts, target: Path, suffix: str, force: bool, write: Callable[[Parts, Path], None]) -> None:
    _check_destination(target, suffix, outputs, force)

    # The file gets its name only when it is whole.
    temporary = target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        write(outputs, temporary)
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


def _as_arrow(batch: Batch, layout: Layout) -> pyarrow.Table:
    import awkward

    return awkward.to_arrow_table(as_awkward(batch, layout), extensionarray=False)


def _write_parquet(outputs: Parts, file: Path) -> None:
    import pyarrow.parquet

    schema = _as_arrow(outputs.read_nothing(), outputs.layout).schema
    schema = schema.with_metadata({"provenance": json.dumps(outputs.parts[0].provenance)})
    with file.open("wb") as stream, pyarrow.parquet.ParquetWriter(stream, schema) as writer:
        for piece in _pieces(outputs):
            writer.write_table(_as_arrow(piece, outputs.layout))


def to_parquet(
    path: Paths,
    destination: str | os.PathLike[str],
    tables: Tables = None,
    force: bool = False,
    *,
    columns: Columns = None,
) -> None:
    """Writes what open() gives as a Parquet file, a row group at a time, with the provenance in its metadata."""
    _export(Parts(path, tables, columns), Path(destination), ".parquet", force, _write_parquet)


def _check_branch_names(layout: Layout) -> None:
    names = [*ID_FIELDS, *(f"n{table}" for table in layout)]
    names += [f"{table}_{column}" for table, columns in layout.items() for column in columns]
    for name, count in Counter(names).items():
        if count > 1 or "-" in name:
            raise ConfigurationError(f"the branch {name} would clash or not be a name; leave its table out")


def _as_branches(batch: Batch, layout: Layout) -> dict[str, Any]:
    """uproot makes the branches nTABLE and TABLE_COLUMN of each table."""
    events = as_awkward(batch, layout)
    return {field: events[field] for field in events.fields}


def _write_root(outputs: Parts, file: Path) -> None:
    import uproot

    _check_branch_names(outputs.layout)
    types = {name: values.type.content for name, values in _as_branches(outputs.read_nothing(), outputs.layout).items()}
    # Given a name, uproot would take a colon in it for a protocol.
    with file.open("w+b") as stream, uproot.recreate(stream) as root_file:
        tree = root_file.mktree("Events", types, title="pixreco's output tables")
        for piece in _pieces(outputs):
            tree.extend(_as_branches(piece, outputs.layout))
        root_file["provenance"] = json.dumps(outputs.parts[0].provenance)


def to_root(
    path: Paths,
    destination: str | os.PathLike[str],
    tables: Tables = None,
    force: bool = False,
    *,
    columns: Columns = None,
) -> None:
    """Writes what open() gives as the TTree Events, in the style of NanoAOD, with the provenance. It needs no ROOT."""
    _export(Parts(path, tables, columns), Path(destination), ".root", force, _write_root)
