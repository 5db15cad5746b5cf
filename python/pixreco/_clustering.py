"""Clusters pixels that are given as arrays or as a table."""

from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _geometry, _native
from ._configuration import settings_of
from ._geometry import Detector
from ._jobs import Job, whole
from ._pixels import Arrays, array_of, column_names, modules_of, source_of, take_columns
from ._tables import Batch, Table

_PHASE1_CONDITIONS = ("IdealConditions", "StandaloneConditions")
_TABLES = {
    "counts": "clusters.counts",
    "digis": "clusters.digis",
    "clusters": "clusters.clusters",
    "errors": "clusters.errors",
    "hits": "hits",
}

# The parameters of the configurations that have these names.
_PRESETS: dict[str, dict[str, object]] = {
    "phase2": {"position": "generic"},
    "telescope": {
        "phase2ReadoutMode": -1,
        "electronPerADCGain": 1,
        "clusterThreshold_layer1": 0,
        "clusterThreshold_otherLayers": 0,
        "keepAtThreshold": True,
        "position": "centreOfGravity",
    },
}


# Python has fixed work for each batch, so small events come in larger batches than they would in another job.
_BATCH_SIZE = {"batch": 1024, "batchBytes": 256 << 10}


class _GrowingTable:
    """Has room for the most rows that it can get. What it never fills takes no memory, and nothing is copied twice."""

    def __init__(self, model: Table, most_rows: int) -> None:
        self._units = model.units
        self._columns = {name: np.empty(most_rows, values.dtype) for name, values in model.items()}
        self._offsets = [np.zeros(1, np.int64)]
        self._rows = 0

    def append(self, table: Table) -> None:
        end = self._rows + table.rows
        for name, values in table.items():
            self._columns[name][self._rows : end] = values
        self._offsets.append(table.offsets[1:] + self._rows)
        self._rows = end

    def finish(self, events: NDArray[np.uint64]) -> Table:
        for column in self._columns.values():
            column.resize(self._rows, refcheck=False)  # There is no view of it yet.
        return Table(self._columns, self._units, np.concatenate(self._offsets), events)


def _refuse_pixels_outside(errors: Table, first_index: int) -> None:
    if errors.rows == 0:
        return
    # The error's word has the module, row, column and ADC count in 16 bits each, from the top.
    word = int(errors["word"][0])
    module = word >> 48
    row = ((word >> 32) & 0xFFFF) + first_index
    col = ((word >> 16) & 0xFFFF) + first_index
    raise ValueError(
        f"the geometry has no row {row}, col {col} in module {module}; they count from firstIndex={first_index}"
    )


def _join(layout: Batch, batches: Iterable[Batch], pixels: int, events: NDArray[np.uint64], first_index: int) -> Batch:
    """Copies a job's batches into one, whose arrays are the caller's to change."""
    most_rows = {"counts": len(events), "digis": pixels, "clusters": pixels, "hits": pixels}
    growing = {name: _GrowingTable(layout[name], rows) for name, rows in most_rows.items()}
    for batch in batches:
        _refuse_pixels_outside(batch["errors"], first_index)
        for name, table in growing.items():
            table.append(batch[name])
    tables = {name: table.finish(events) for name, table in growing.items()}
    return Batch(np.ones(len(events), np.uint32), np.ones(len(events), np.uint32), events, tables)


def _find_modules(arrays: Arrays, detector: Detector) -> NDArray[Any]:
    if "detId" in arrays:
        return modules_of(arrays["detId"], _geometry.geometry(detector)["detId"])
    if "module" in arrays:
        return arrays["module"]
    count = _geometry.geometry(detector).rows
    if count > 1:
        raise ValueError(f"the geometry has {count} modules, so give module=, or a column for 'module' or 'detId'")
    return np.array(0)


def _arrays_in(pixels: tuple[Any, ...], named: dict[str, ArrayLike | None]) -> Arrays:
    """The arrays that are given as arguments, by their places or by their names."""
    order = ("module", "row", "col", "adc")
    if len(pixels) > len(order):
        raise TypeError("cluster() takes a table, or the arrays module, row, col and adc")
    given = {name: values for name, values in named.items() if values is not None}
    for name, values in zip(order, pixels, strict=False):
        if name in given:
            raise TypeError(f"cluster() got {name} twice")
        given[name] = values
    return {name: array_of(values) for name, values in given.items() if values is not None}


def _modules(preset: str, parameters: dict[str, Any]) -> dict[str, Any]:
    if preset not in _PRESETS:
        raise ValueError(f"preset is '{preset}', but must be one of {', '.join(_PRESETS)}")
    of_clusters = _PRESETS[preset] | parameters
    position = of_clusters.pop("position")
    return {
        "clusters": {**of_clusters, "type": "DigiToCluster", "pixels": "source"},
        "hits": {"type": "RecHits", "clusters": "clusters", "position": position},
    }


def cluster(
    *pixels: Any,
    module: ArrayLike | None = None,
    row: ArrayLike | None = None,
    col: ArrayLike | None = None,
    adc: ArrayLike | None = None,
    event: ArrayLike | None = None,
    offsets: ArrayLike | None = None,
    columns: Mapping[str, str | None] | None = None,
    firstIndex: int = 0,
    chargeScale: float | None = None,
    geometry: Detector = "phase2",
    preset: str | None = None,
    backend: str = "auto",
    **parameters: Any,
) -> Batch:
    """Clusters pixels, and gives the tables counts, digis, clusters and hits. Row i of digis is pixel i.

    The pixels are the arrays module, row, col and adc. Or they are one structured array, DataFrame or dict, and then
    `columns` maps our names to its own. They are one event's, unless `event` has each one's event number, or `offsets`
    says where each event begins. `geometry` is a geometry.csv, the same as a dict or DataFrame, a data set's folder,
    or an idealised detector: "phase1" or "phase2". With preset="telescope", charges stay as they are, nothing is cut,
    and hits are centres of gravity. The other arguments are `position` of RecHits and the parameters of DigiToCluster.
    """
    is_table = len(pixels) == 1 and column_names(pixels[0]) is not None
    named = {"module": module, "row": row, "col": col, "adc": adc, "event": event}
    arrays = _arrays_in(() if is_table else pixels, named)
    if offsets is not None and event is not None:
        raise ValueError("give event or offsets, but not both")
    if is_table:
        known = set(arrays) if offsets is None else {"event", *arrays}
        arrays |= take_columns(pixels[0], columns or {}, known)
    elif columns is not None or "row" not in arrays or "col" not in arrays:
        raise TypeError("cluster() takes a table and its columns, or the arrays module, row, col and adc")

    arrays["module"] = _find_modules(arrays, geometry)
    source, events = source_of(arrays, offsets, firstIndex, chargeScale)
    modules = _modules(preset or ("phase2" if "adc" in arrays else "telescope"), parameters)
    with _geometry.conditions_of(geometry) as conditions:
        if conditions["type"] in _PHASE1_CONDITIONS and "phase2ReadoutMode" not in modules["clusters"]:
            raise ValueError(
                "Phase-1 gains are not applied: give adc in electrons, phase2ReadoutMode=-1, electronPerADCGain=1"
            )
        configuration = {"conditions": conditions, "modules": modules, "outputs": {"tables": _TABLES}}
        settings = settings_of(configuration, None, {"backend": backend} | _BATCH_SIZE)
        started = _native.Job.start(settings, _native.Delivery.BATCHES, source)
    with Job(started, whole) as job:
        first = next(job)
        batches = chain([first], job) if len(events) > 0 else ()
        return _join(first, batches, len(arrays["row"]), events, firstIndex)
