from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Table(Mapping[str, NDArray[Any]]):
    """Read-only NumPy columns by name. Event i has the rows from offsets[i] to offsets[i + 1]."""

    columns: dict[str, NDArray[Any]]
    units: dict[str, str]
    offsets: NDArray[np.int64]

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self.columns[column]

    def __iter__(self) -> Iterator[str]:
        return iter(self.columns)

    def __len__(self) -> int:
        return len(self.columns)

    def _of_event(self, index: int) -> "Table":
        begin, end = self.offsets[index : index + 2]
        return Table({name: values[begin:end] for name, values in self.items()}, self.units, np.array([0, end - begin]))


@dataclass(frozen=True, eq=False)
class Event:
    """One event's output tables, as in event["hits"]["charge"]."""

    run: int
    luminosity_block: int
    event: int
    tables: dict[str, Table]

    def __getitem__(self, table: str) -> Table:
        return self.tables[table]


@dataclass(frozen=True, eq=False)
class Batch:
    """The output tables of consecutive events."""

    run: NDArray[np.uint32]
    luminosity_block: NDArray[np.uint32]
    event: NDArray[np.uint64]
    tables: dict[str, Table]

    def __getitem__(self, table: str) -> Table:
        return self.tables[table]

    def __len__(self) -> int:
        return len(self.event)

    def __iter__(self) -> Iterator[Event]:
        for index in range(len(self)):
            tables = {name: table._of_event(index) for name, table in self.tables.items()}
            yield Event(int(self.run[index]), int(self.luminosity_block[index]), int(self.event[index]), tables)
