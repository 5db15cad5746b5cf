"""Clusters pixels that are given as arrays."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._configuration import settings_of
from ._jobs import Job, whole
from ._tables import Batch, Table

_IDEAL_CONDITIONS = {"phase1": "IdealConditions", "phase2": "IdealPhase2Conditions"}
_PHASE1_CONDITIONS = ("IdealConditions", "StandaloneConditions")
_TABLES = {
    "counts": "clusters.counts",
    "digis": "clusters.digis",
    "clusters": "clusters.clusters",
    "errors": "clusters.errors",
    "hits": "hits",
}


def _whole_numbers(name: str, values: ArrayLike, dtype: type[np.integer[Any]]) -> NDArray[Any]:
    array = np.asarray(values)
    if array.ndim != 1 or array.dtype.kind not in "iuf":
        raise ValueError(f"{name} must be a flat array of numbers")
    with np.errstate(invalid="ignore"):
        converted = np.ascontiguousarray(array, dtype)
    wrong = np.flatnonzero((converted != array) | (array < 0))
    if len(wrong) > 0:
        first = wrong[0]
        raise ValueError(f"{name}[{first}] is {array[first]}, not a whole number from 0 to {np.iinfo(dtype).max}")
    return converted


def _source(
    module: ArrayLike, row: ArrayLike, col: ArrayLike, adc: ArrayLike, offsets: ArrayLike | None
) -> _native.GivenSource:
    modules = _whole_numbers("module", module, np.uint16)
    rows = _whole_numbers("row", row, np.uint16)
    cols = _whole_numbers("col", col, np.uint16)
    adcs = _whole_numbers("adc", adc, np.uint16)
    pixels = len(adcs)
    if not len(modules) == len(rows) == len(cols) == pixels:
        raise ValueError("module, row, col and adc must have one length")

    starts = _whole_numbers("offsets", [0, pixels] if offsets is None else offsets, np.int64)
    if len(starts) < 2 or starts[0] != 0 or starts[-1] != pixels or (np.diff(starts) < 0).any():
        raise ValueError(f"offsets must rise from 0 to {pixels}, the number of pixels")
    return _native.GivenSource.of_pixels(modules, rows, cols, adcs, starts)


def _conditions(geometry: str | os.PathLike[str]) -> dict[str, object]:
    if isinstance(geometry, str) and geometry in _IDEAL_CONDITIONS:
        return {"type": _IDEAL_CONDITIONS[geometry]}
    path = Path(geometry).absolute()
    if (path / "geometry.csv").exists():
        return {"type": "GeometryFile", "file": path / "geometry.csv"}
    if path.is_dir():
        return {"type": "StandaloneConditions", "folder": path}
    return {"type": "GeometryFile", "file": path}


def _refuse_pixels_outside(errors: Table) -> None:
    if errors.rows == 0:
        return
    # The error's word has the module, row, column and ADC count in 16 bits each, from the top.
    word = int(errors["word"][0])
    module = word >> 48
    row = (word >> 32) & 0xFFFF
    col = (word >> 16) & 0xFFFF
    raise ValueError(f"the geometry has no row {row}, col {col} in module {module}")


def cluster(
    module: ArrayLike,
    row: ArrayLike,
    col: ArrayLike,
    adc: ArrayLike,
    *,
    offsets: ArrayLike | None = None,
    geometry: str | os.PathLike[str] = "phase2",
    backend: str = "auto",
    **parameters: Any,
) -> Batch:
    """Clusters pixels, and gives the tables counts, digis, clusters and hits. Row i of digis is pixel i.

    The pixels are one event's, unless `offsets` says where each event begins, and then their number. `geometry` is a
    geometry.csv, a data set's folder, or an idealised detector: "phase1" or "phase2". The other arguments are
    parameters of the module DigiToCluster; with phase2ReadoutMode=-1 and electronPerADCGain=1, adc is in electrons.
    """
    source = _source(module, row, col, adc, offsets)
    conditions = _conditions(geometry)
    if conditions["type"] in _PHASE1_CONDITIONS and "phase2ReadoutMode" not in parameters:
        raise ValueError(
            "Phase-1 gains are not applied: give adc in electrons, phase2ReadoutMode=-1, electronPerADCGain=1"
        )

    configuration = {
        "conditions": conditions,
        "modules": {
            "clusters": {**parameters, "type": "DigiToCluster", "pixels": "source"},
            "hits": {"type": "RecHits", "clusters": "clusters"},
        },
        "outputs": {"tables": _TABLES},
    }
    settings = settings_of(configuration, None, {"backend": backend})
    with Job(_native.Job.start(settings, _native.Delivery.ALL_AT_ONCE, source), whole) as job:
        (found,) = job
    _refuse_pixels_outside(found.tables.pop("errors"))

    # The job's arrays are read-only, and these are the caller's to change.
    tables = {name: _copy_of(table) for name, table in found.tables.items()}
    return Batch(found.run.copy(), found.luminosityBlock.copy(), found.event.copy(), tables)


def _copy_of(table: Table) -> Table:
    columns = {name: values.copy() for name, values in table.items()}
    return Table(columns, table.units, table.offsets.copy())
