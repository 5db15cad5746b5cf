"""Checks the pixels that are given to cluster(), and turns them into a job's source."""

import warnings
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native

Arrays: TypeAlias = dict[str, NDArray[Any]]
"""Columns under our names for them."""

_OUR_NAMES = ("event", "module", "detId", "row", "col", "adc")


def column_names(table: Any) -> list[str] | None:
    """The columns of a dict, a DataFrame or a structured array. Anything else has none."""
    names = table.keys() if isinstance(table, Mapping) else getattr(table, "columns", None)
    if names is None:
        names = getattr(getattr(table, "dtype", None), "names", None)
    return None if names is None else list(names)


def array_of(values: ArrayLike) -> NDArray[Any]:
    """NumPy alone would round a list of 64-bit ids to floats, if some are below 2**63 and some are not."""
    array = np.asarray(values)
    if array.dtype.kind != "f" or not isinstance(values, list | tuple):
        return array
    if all(isinstance(value, int) and value >= 0 for value in values):
        return np.array(values, np.uint64)
    return array


def take_columns(table: Any, mapping: Mapping[str, str | None], known: set[str]) -> Arrays:
    """Takes our columns from a table, except those that are `known` from other arguments."""
    theirs = column_names(table) or []
    listed = ", ".join(map(str, theirs))
    for ours, name in mapping.items():
        if ours not in _OUR_NAMES:
            raise ValueError(f"columns has the key '{ours}'; its keys are among {', '.join(_OUR_NAMES)}")
        if name is not None and name not in theirs:
            raise ValueError(f"the table has no column '{name}'; it has {listed}")

    found = {ours: ours for ours in _OUR_NAMES if ours in theirs and ours not in mapping.values()}
    names = {ours: name for ours, name in (found | dict(mapping)).items() if name is not None and ours not in known}
    if "module" in known or ("module" in names and "detId" not in mapping):
        names.pop("detId", None)

    def lacks(ours: str) -> str:
        return f"the table has no column '{ours}'; it has {listed}. Name it with columns={{'{ours}': NAME}}"

    for ours in ("row", "col"):
        if ours not in names and ours not in known:
            raise ValueError(lacks(ours))
    # A column that nothing reads may be the missing one under another name.
    unsettled = {"event", "adc"} - set(names) - set(mapping) - known
    has_unread = any(name not in names.values() and name not in _OUR_NAMES for name in theirs)
    if has_unread and "event" in unsettled:
        raise ValueError(lacks("event") + ", or with None if all pixels are of one event")
    if has_unread and "adc" in unsettled:
        warnings.warn(lacks("adc") + ", or with None. Each pixel has the charge 1", stacklevel=3)
    return {ours: array_of(table[name]) for ours, name in names.items()}


def _flat_numbers(name: str, values: ArrayLike) -> NDArray[Any]:
    array = np.asarray(values)
    if array.ndim != 1 or array.dtype.kind not in "iuf":
        raise ValueError(f"{name} must be a flat array of numbers")
    return array


def whole_numbers(name: str, values: ArrayLike, dtype: type[np.integer[Any]], least: int = 0) -> NDArray[Any]:
    # A column of a structured array is scattered in memory, so it is read only once.
    array = np.ascontiguousarray(_flat_numbers(name, values))
    most = np.iinfo(dtype).max
    if array.dtype.kind != "f" and array.min(initial=least) >= least and int(array.max(initial=0)) <= most:
        return array.astype(dtype, copy=False)
    with np.errstate(invalid="ignore"):
        converted = array.astype(dtype)
    wrong = np.flatnonzero((converted != array) | (array < least))
    if len(wrong) > 0:
        first = wrong[0]
        raise ValueError(f"{name}[{first}] is {array[first]}, not a whole number from {least} to {most}")
    return converted


def modules_of(ids: ArrayLike, ids_by_module: NDArray[np.uint64]) -> NDArray[Any]:
    """The index of the module that has each detector id."""
    wanted = whole_numbers("detId", ids, np.uint64)
    by_id = np.argsort(ids_by_module)
    places = np.searchsorted(ids_by_module, wanted, sorter=by_id)
    modules = by_id[np.minimum(places, len(by_id) - 1)]
    unknown = np.flatnonzero(ids_by_module[modules] != wanted)
    if len(unknown) > 0:
        raise ValueError(f"detId[{unknown[0]}] is {wanted[unknown[0]]}, which the geometry does not have")
    return modules


def _adc_counts(charges: ArrayLike, scale: float | None) -> NDArray[Any]:
    if scale is not None:
        if not scale > 0:
            raise ValueError(f"chargeScale is {scale}, but must be above 0")
        scaled = _flat_numbers("adc", charges).astype(np.float64) * scale
        return whole_numbers("(adc * chargeScale)", np.floor(scaled + 0.5), np.uint16)
    try:
        return whole_numbers("adc", charges, np.uint16)
    except ValueError as error:
        raise ValueError(f"{error}; chargeScale scales charges and rounds them") from None


def _events_by_number(numbers: NDArray[np.uint64]) -> tuple[NDArray[np.uint64], NDArray[np.int64]]:
    """The events' numbers and offsets."""
    begins_event = np.ones(len(numbers), bool)
    begins_event[1:] = numbers[1:] != numbers[:-1]
    starts = np.flatnonzero(begins_event)
    events = numbers[starts]

    in_order = np.argsort(events, kind="stable")
    repeats = in_order[1:][events[in_order[1:]] == events[in_order[:-1]]]
    if len(repeats) > 0:
        first = repeats.min()
        raise ValueError(
            f"event {events[first]} comes back at pixel {starts[first]}, after other events; sort the pixels by event"
        )
    return events, np.append(starts, len(numbers))


def _events_by_offsets(offsets: ArrayLike, pixels: int) -> tuple[NDArray[np.uint64], NDArray[np.int64]]:
    starts = whole_numbers("offsets", offsets, np.int64)
    if len(starts) < 2 or starts[0] != 0 or starts[-1] != pixels or (np.diff(starts) < 0).any():
        raise ValueError(f"offsets must rise from 0 to {pixels}, the number of pixels")
    return np.arange(1, len(starts), dtype=np.uint64), starts


def source_of(
    arrays: Arrays, offsets: ArrayLike | None, first_index: int, charge_scale: float | None
) -> tuple[_native.GivenSource, NDArray[np.uint64]]:
    """Gives the source and the numbers of the events.

    `arrays` has module, row and col, and perhaps adc and event. The module may be one number for all pixels.
    """
    if first_index not in (0, 1):
        raise ValueError(f"firstIndex is {first_index}, but must be 0 or 1")
    rows = whole_numbers("row", arrays["row"], np.uint16, first_index) - np.uint16(first_index)
    cols = whole_numbers("col", arrays["col"], np.uint16, first_index) - np.uint16(first_index)
    pixels = len(rows)
    modules = whole_numbers("module", np.atleast_1d(arrays["module"]), np.uint16)
    if arrays["module"].ndim == 0:
        modules = np.full(pixels, modules[0])
    adcs = _adc_counts(arrays["adc"], charge_scale) if "adc" in arrays else np.ones(pixels, np.uint16)
    if not len(modules) == len(cols) == len(adcs) == pixels:
        raise ValueError("module, row, col and adc must have one length")

    if "event" not in arrays:
        events, starts = _events_by_offsets([0, pixels] if offsets is None else offsets, pixels)
    elif arrays["event"].shape == (pixels,):
        events, starts = _events_by_number(whole_numbers("event", arrays["event"], np.uint64))
    else:
        raise ValueError(f"event must have a number for each of the {pixels} pixels")

    if len(events) == 0:
        # A job needs an event to show its tables, so it gets an empty one.
        return _native.GivenSource.of_pixels(modules, rows, cols, adcs, *_events_by_offsets([0, 0], 0)), events
    return _native.GivenSource.of_pixels(modules, rows, cols, adcs, events, starts), events
