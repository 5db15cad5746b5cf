"""Reads outputs as Awkward arrays."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING

import numpy as np

from ._columns import Columns, Layout, Tables
from ._parts import Part, Parts, Paths
from ._tables import Batch

# The functions import awkward when they need it, since it would slow the command's start.
if TYPE_CHECKING:
    import awkward


def as_awkward(batch: Batch, layout: Layout) -> awkward.Array:
    import awkward

    ids = {"run": batch.run, "luminosityBlock": batch.luminosityBlock, "event": batch.event}
    # The outputs may each have the columns in another order.
    tables = {name: batch[name].to_awkward()[list(columns)] for name, columns in layout.items()}
    return awkward.zip(ids | tables, depth_limit=1)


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

    arrays = [as_awkward(batch, outputs.layout) for batch in batches]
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
