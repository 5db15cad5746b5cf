from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Value = TypeVar("Value")


def _look_up(known: Mapping[str, Value], name: str) -> Value:
    if name not in known:
        raise KeyError(f"{name!r} is not among {', '.join(known)}")
    return known[name]


@dataclass(frozen=True, eq=False)
class Table(Mapping[str, NDArray[Any]]):
    """A mapping from names to read-only NumPy columns. Event i has the rows from offsets[i] to offsets[i + 1]."""

    columns: dict[str, NDArray[Any]]
    units: dict[str, str]
    offsets: NDArray[np.int64]

    @property
    def rows(self) -> int:
        return int(self.offsets[-1])

    def __getitem__(self, column: str) -> NDArray[Any]:
        return _look_up(self.columns, column)

    def __iter__(self) -> Iterator[str]:
        return iter(self.columns)

    def __len__(self) -> int:
        return len(self.columns)

    def _of_event(self, index: int) -> "Table":
        begin, end = self.offsets[index : index + 2]
        return Table({name: values[begin:end] for name, values in self.items()}, self.units, np.array([0, end - begin]))


class _HasTables:
    tables: dict[str, Table]

    def __getitem__(self, table: str) -> Table:
        return _look_up(self.tables, table)

    def __contains__(self, table: object) -> bool:
        return table in self.tables


@dataclass(frozen=True, eq=False)
class Event(_HasTables):
    """One event's output tables, as in event["hits"]["charge"]."""

    run: int
    luminosityBlock: int
    event: int
    tables: dict[str, Table]

    def __iter__(self) -> Iterator[str]:
        return iter(self.tables)


@dataclass(frozen=True, eq=False)
class Batch(_HasTables):
    """The output tables of consecutive events. Iterating gives the events."""

    run: NDArray[np.uint32]
    luminosityBlock: NDArray[np.uint32]
    event: NDArray[np.uint64]
    tables: dict[str, Table]

    def __len__(self) -> int:
        return len(self.event)

    def __iter__(self) -> Iterator[Event]:
        for index in range(len(self)):
            tables = {name: table._of_event(index) for name, table in self.tables.items()}
            yield Event(int(self.run[index]), int(self.luminosityBlock[index]), int(self.event[index]), tables)
