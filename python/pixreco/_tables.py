"""What a job gives: batches of events, which hold tables of NumPy columns."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np
from numpy.typing import NDArray

# The methods import awkward and pandas when they need them, since those would slow the command's start.
if TYPE_CHECKING:
    import awkward
    import pandas

    from . import _native


def _unknown(name: str, known: Mapping[str, object]) -> KeyError:
    return KeyError(f"{name!r} is not among {', '.join(known)}")


@dataclass(frozen=True, eq=False)
class Table(dict[str, NDArray[Any]]):
    """A dict of read-only NumPy columns. Event i has the rows from offsets[i] to offsets[i + 1].

    It is a real dict, because pandas, Arrow and Awkward take no other mapping for a set of columns.
    """

    columns: dict[str, NDArray[Any]]
    units: dict[str, str]
    offsets: NDArray[np.int64]
    events: NDArray[np.uint64] | None = None
    """The events' numbers, if it is a table of a batch."""

    def __post_init__(self) -> None:
        self.update(self.columns)

    def __missing__(self, column: str) -> NoReturn:
        raise _unknown(column, self)

    @property
    def rows(self) -> int:
        return int(self.offsets[-1])

    def to_pandas(self) -> pandas.DataFrame:
        """A copy as a DataFrame. That of a batch is indexed by `event` and `rowInEvent`. It needs pandas."""
        import pandas

        if self.events is None:
            return pandas.DataFrame(dict(self))
        counts = np.diff(self.offsets)
        row_in_event = np.arange(self.rows) - np.repeat(self.offsets[:-1], counts)
        index = pandas.MultiIndex.from_arrays(
            [np.repeat(self.events, counts), row_in_event], names=["event", "rowInEvent"]
        )
        return pandas.DataFrame(dict(self), index=index)

    def to_awkward(self) -> awkward.Array:
        """An Awkward array with a record for each row. That of a batch has a list of those for each event."""
        import awkward
        from awkward.contents import ListOffsetArray, RecordArray

        columns = [awkward.from_numpy(values, highlevel=False) for values in self.values()]
        rows = RecordArray(columns, list(self), length=self.rows)
        if self.events is None:
            return awkward.Array(rows)
        return awkward.Array(ListOffsetArray(awkward.index.Index64(self.offsets), rows))

    def _of_event(self, index: int) -> Table:
        begin = self.offsets[index]
        end = self.offsets[index + 1]
        columns = {name: values[begin:end] for name, values in self.items()}
        return Table(columns, self.units, np.array([0, end - begin]))


class _HasTables:
    tables: dict[str, Table]

    def __getitem__(self, table: str) -> Table:
        if table not in self.tables:
            raise _unknown(table, self.tables)
        return self.tables[table]

    def __contains__(self, table: object) -> bool:
        return table in self.tables


@dataclass(frozen=True, eq=False)
class Event(_HasTables):
    """One event's output tables, as in event["hits"]["charge"]. Iterating gives the names of the tables."""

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


def batch_of(events: _native._Events) -> Batch:
    """Wraps the arrays that the C++ side gives."""
    run, luminosity_block, event, tables = events
    return Batch(run, luminosity_block, event, {name: Table(*table, event) for name, table in tables.items()})
