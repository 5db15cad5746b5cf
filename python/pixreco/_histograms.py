"""The histograms that an output holds. docs/monitoring.md is the guide."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._parts import Paths, expand


class _AxisTraits(NamedTuple):
    circular: bool = False
    discrete: bool = False
    underflow: bool = True
    overflow: bool = True


class Axis:
    """The bins along one direction, as a sequence of (lower edge, upper edge)."""

    traits = _AxisTraits()

    def __init__(self, label: str, edges: NDArray[np.float64], uniform: bool) -> None:
        self.label = label
        self.edges = edges
        self._uniform = uniform

    @property
    def centers(self) -> NDArray[np.float64]:
        return (self.edges[:-1] + self.edges[1:]) / 2

    def __len__(self) -> int:
        return len(self.edges) - 1

    def __getitem__(self, index: int) -> tuple[float, float]:
        return float(self.edges[:-1][index]), float(self.edges[1:][index])

    def __iter__(self) -> Iterator[tuple[float, float]]:
        return (self[index] for index in range(len(self)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Axis) and np.array_equal(self.edges, other.edges)

    def __repr__(self) -> str:
        return f"<Axis {self.label!r}: {len(self)} bins from {self.edges[0]:g} to {self.edges[-1]:g}>"

    def _to_hist(self) -> Any:
        import hist

        if self._uniform:
            return hist.axis.Regular(len(self), self.edges[0], self.edges[-1], label=self.label)
        return hist.axis.Variable(self.edges, label=self.label)


class Histogram:
    """A histogram of one or two axes, or a profile. Its methods are those that hist, uproot and mplhep share.

    `kind` is "COUNT", or "MEAN" for a profile. With `flow=True`, each axis begins with its underflow and ends with its
    overflow. `refused` counts the values that a profile left out because they were NaN or too large.
    """

    def __init__(self, fields: dict[str, Any]) -> None:
        self.name: str = fields["name"]
        self.title: str = fields["title"]
        self.axes = tuple(Axis(label, np.frombuffer(edges), uniform) for label, edges, uniform in fields["axes"])
        self.kind = "MEAN" if fields["sums"] else "COUNT"
        self.refused: int = fields["refused"]
        cells = [len(axis) + 2 for axis in self.axes]
        self._counts = np.frombuffer(fields["counts"], np.int64).reshape(cells)
        self._sums = np.frombuffer(fields["sums"])
        self._squared_deviations = np.frombuffer(fields["squared_deviations"])

    def counts(self, flow: bool = False) -> NDArray[Any]:
        """The entries in each bin."""
        return self._bins(self._counts, flow)

    def values(self, flow: bool = False) -> NDArray[Any]:
        """The entries in each bin, or a profile's means. The mean of an empty bin is NaN."""
        if self.kind == "COUNT":
            return self.counts(flow)
        with np.errstate(invalid="ignore"):
            return self._bins(self._sums / self._counts, flow)

    def variances(self, flow: bool = False) -> NDArray[Any]:
        """The squared errors of values(). That of a mean is NaN unless the bin has two entries or more."""
        if self.kind == "COUNT":
            return self.counts(flow)
        counts = np.where(self._counts > 1, self._counts, np.nan)
        return self._bins(self._squared_deviations / (counts - 1) / counts, flow)

    def to_numpy(self) -> tuple[NDArray[Any], ...]:
        """The values and then each axis's edges, as numpy.histogram and numpy.histogram2d give them."""
        return (self.values(), *(axis.edges for axis in self.axes))

    def to_hist(self) -> Any:
        """The same as a hist.Hist. It needs the package hist."""
        import hist

        axes = [axis._to_hist() for axis in self.axes]
        storage = hist.storage.Int64() if self.kind == "COUNT" else hist.storage.Mean()
        converted: Any = hist.Hist(*axes, storage=storage, name=self.name, label=self.title)
        cells = converted.view(flow=True)
        if self.kind == "COUNT":
            cells[...] = self._counts
        else:
            cells["count"] = self._counts
            cells["value"] = np.nan_to_num(self.values(flow=True))
            cells["_sum_of_deltas_squared"] = self._squared_deviations
        return converted

    def _to_boost_histogram_(self) -> Any:
        """Makes hist.Hist(histogram) work."""
        return self.to_hist()

    def __repr__(self) -> str:
        shape = " x ".join(str(len(axis)) for axis in self.axes)
        return f"<Histogram {self.name}: {shape} bins, {self._counts.sum()} entries>"

    def _bins(self, cells: NDArray[Any], flow: bool) -> NDArray[Any]:
        inside = tuple(slice(1, -1) for _ in self.axes)
        return np.array(cells if flow else cells[inside])


def histograms(path: Paths) -> dict[str, Histogram]:
    """Reads the histograms of an output of any format, by name. Those of a list or pattern are added up."""
    found, incomplete = _native.histograms(expand(path))
    for output in incomplete:
        warnings.warn(f"{output} is marked as incomplete", stacklevel=2)
    return {histogram.name: histogram for histogram in map(Histogram, found)}
