"""Says what a detector's modules are, and which chip reads a pixel."""

from __future__ import annotations

import csv
import json
import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._errors import ConfigurationError, Error
from ._pixels import column_names, whole_numbers
from ._tables import Table

if TYPE_CHECKING:
    import pandas

Detector: TypeAlias = "str | os.PathLike[str] | Mapping[str, Any] | pandas.DataFrame | np.ndarray[Any, Any]"

_IDEAL_CONDITIONS = {"phase1": "IdealConditions", "phase2": "IdealPhase2Conditions"}
_LENGTHS = ("pitchX", "pitchY", "thickness", "x", "y", "z", "shiftX", "shiftY", "chargeWidthX", "chargeWidthY")
_ROTATION = tuple(f"r{row}{column}" for row in "123" for column in "123")
_TYPES: dict[str, Any] = {"detId": np.uint64, "onlineName": np.str_} | dict.fromkeys(_LENGTHS + _ROTATION, np.float32)


def _write_table(table: Any, path: Path) -> None:
    """Writes a geometry.csv. A single value stands for all modules, and NaN or None for the default."""
    names = column_names(table)
    if names is None:
        raise TypeError(f"a geometry is a path, a dict or a DataFrame, and not a {type(table).__name__}")
    if "onlineName" in names:
        raise ValueError("a table cannot describe the big pixels of Phase-1; give the data set's folder instead")
    # As objects, 64-bit ids keep all their digits.
    columns = {name: np.atleast_1d(np.asarray(table[name], object)) for name in names}
    count = max((len(values) for values in columns.values()), default=0)
    for name, values in columns.items():
        if values.shape not in ((1,), (count,)):
            raise ValueError(f"the geometry's '{name}' must have one value, or one for each of the {count} modules")
    columns.setdefault("module", np.arange(count))

    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(columns)
        for cells in zip(*np.broadcast_arrays(*columns.values()), strict=True):
            writer.writerow(None if str(cell) in ("nan", "<NA>") else cell for cell in cells)


def _conditions_at(detector: str | os.PathLike[str]) -> dict[str, Any]:
    if isinstance(detector, str) and detector in _IDEAL_CONDITIONS:
        return {"type": _IDEAL_CONDITIONS[detector]}
    path = Path(detector).absolute()
    if (path / "geometry.csv").exists():
        return {"type": "GeometryFile", "file": path / "geometry.csv"}
    if path.is_dir():
        return {"type": "StandaloneConditions", "folder": path}
    return {"type": "GeometryFile", "file": path}


@contextmanager
def conditions_of(detector: Detector) -> Iterator[dict[str, Any]]:
    """A configuration's `conditions`. A table goes through a file, so that it gets the defaults and checks of one."""
    if isinstance(detector, str | os.PathLike):
        yield _conditions_at(detector)
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "geometry.csv")
        _write_table(detector, path)
        try:
            yield {"type": "GeometryFile", "file": path}
        except Error as error:
            raise type(error)(str(error).replace(str(path), "the geometry, as a CSV file")) from None


def _is_output(detector: str | os.PathLike[str]) -> bool:
    path = Path(detector)
    if detector in _IDEAL_CONDITIONS:
        return False
    return (path / "provenance.json").exists() if path.is_dir() else _native.is_output_name(path)


def _stored_lines(path: Path, run: int | None) -> list[str]:
    provenance = json.loads(_native.Output(path).provenance())
    stored = [entry for entry in provenance.get("storedConditions", []) if entry["name"] == "geometry"]
    if not stored:
        raise Error(
            f"{path} holds no geometry: an older pixreco wrote it, or its job used none. Give the data folder instead"
        )
    ranges = ", ".join(f"{entry['firstRun']} to {entry['lastRun']}" for entry in stored)
    if run is not None:
        stored = [entry for entry in stored if entry["firstRun"] <= run <= entry["lastRun"]]
    if not stored or any(entry["lines"] != stored[0]["lines"] for entry in stored):
        raise ConfigurationError(f"{path} has a geometry for the runs {ranges}; choose one of those with run=")
    return list(stored[0]["lines"])


def geometry(detector: Detector, run: int | None = None) -> Table:
    """A row for each module, with the columns of geometry.csv. Phase-1 also has its ladders, blades and online names.

    `detector` is an output of any format, or what cluster() takes as a geometry. `run` chooses among the geometries of
    an output that has several.
    """
    if isinstance(detector, str | os.PathLike) and _is_output(detector):
        lines = _stored_lines(Path(detector), run)
    else:
        with conditions_of(detector) as conditions:
            lines = _native.geometry_lines(conditions["type"], conditions.get("file", conditions.get("folder", "")))

    names, *rows = csv.reader(lines)
    cells = zip(names, zip(*rows, strict=True), strict=True)
    columns = {name: np.array(values).astype(_TYPES.get(name, np.int32)) for name, values in cells}
    units = {name: "cm" if name in _LENGTHS else "" for name in columns}
    return Table(columns, units, np.array([0, len(rows)]))


def readout(detector: str | os.PathLike[str], module: ArrayLike, row: ArrayLike, col: ArrayLike) -> Table:
    """The chip, fed, link and roc that read each of some Phase-1 pixels. They are -1 for a pixel that is not cabled.

    `detector` is a data set's folder, or "phase1" for the idealised detector.
    """
    conditions = _conditions_at(detector)
    if conditions["type"] not in ("IdealConditions", "StandaloneConditions") or _is_output(detector):
        raise ConfigurationError(f"{detector} has no cabling; give the folder of a Phase-1 data set, or 'phase1'")
    arrays = np.broadcast_arrays(np.atleast_1d(module), row, col)
    modules = whole_numbers("module", arrays[0], np.uint16)
    rows = whole_numbers("row", arrays[1], np.uint16)
    cols = whole_numbers("col", arrays[2], np.uint16)
    columns = _native.readout(conditions.get("folder"), modules, rows, cols)
    return Table(columns, dict.fromkeys(columns, ""), np.array([0, len(rows)]))
