import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._jobs import Job, start
from ._tables import Batch, Table

_IDEAL = {"phase1": "IdealConditions", "phase2": "IdealPhase2Conditions"}


def _whole_numbers(name: str, values: ArrayLike, dtype: type[np.integer[Any]]) -> NDArray[Any]:
    array = np.asarray(values)
    if array.ndim != 1 or array.dtype.kind not in "iuf":
        raise ValueError(f"{name} must be a flat array of numbers")
    highest = np.iinfo(dtype).max
    with np.errstate(invalid="ignore"):
        converted = np.ascontiguousarray(array, dtype)
    if (wrong := np.flatnonzero((converted != array) | (array < 0))).size:
        raise ValueError(f"{name}[{wrong[0]}] is {array[wrong[0]]}, not a whole number from 0 to {highest}")
    return converted


def _conditions(geometry: str | os.PathLike[str]) -> dict[str, object]:
    if isinstance(geometry, str) and geometry in _IDEAL:
        return {"type": _IDEAL[geometry]}
    path = Path(geometry).absolute()
    if (path / "geometry.csv").exists():
        path /= "geometry.csv"
    return {"type": "StandaloneConditions", "folder": path} if path.is_dir() else {"type": "GeometryFile", "file": path}


def _joined(parts: list[Table]) -> Table:
    columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    return Table(columns, parts[0].units, np.concatenate([[0], *(np.diff(part.offsets) for part in parts)]).cumsum())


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
    given = {"module": module, "row": row, "col": col, "adc": adc}
    modules, rows, cols, adcs = (_whole_numbers(name, values, np.uint16) for name, values in given.items())
    if not len(modules) == len(rows) == len(cols) == len(adcs):
        raise ValueError("module, row, col and adc must have one length")
    starts = _whole_numbers("offsets", [0, len(adcs)] if offsets is None else offsets, np.int64)
    if len(starts) < 2 or starts[0] != 0 or starts[-1] != len(adcs) or (np.diff(starts) < 0).any():
        raise ValueError(f"offsets must rise from 0 to {len(adcs)}, the number of pixels")

    conditions = _conditions(geometry)
    if conditions["type"] in ("IdealConditions", "StandaloneConditions") and "phase2ReadoutMode" not in parameters:
        raise ValueError(
            "Phase-1 gains are not applied: give adc in electrons, phase2ReadoutMode=-1, electronPerADCGain=1"
        )

    tables = {name: f"clusters.{name}" for name in ("counts", "digis", "clusters", "errors")} | {"hits": "hits"}
    configuration = {
        "conditions": conditions,
        "modules": {
            "clusters": {**parameters, "type": "DigiToCluster", "pixels": "source"},
            "hits": {"type": "RecHits", "clusters": "clusters"},
        },
        "outputs": {"tables": tables},
    }
    source = _native.GivenSource.of_pixels(modules, rows, cols, adcs, starts)
    parts = list(Job(start(configuration, None, {"backend": backend}, source=source), lambda batch: [batch]))
    joined = {name: _joined([part[name] for part in parts]) for name in tables}
    for word in joined.pop("errors")["word"][:1].tolist():
        raise ValueError(
            f"the geometry has no row {word >> 32 & 0xFFFF}, col {word >> 16 & 0xFFFF} in module {word >> 48}"
        )
    ones = np.ones(len(starts) - 1, np.uint32)
    return Batch(ones, ones, np.arange(1, len(starts), dtype=np.uint64), joined)
