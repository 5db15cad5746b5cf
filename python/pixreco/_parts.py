"""Reads one output, or several as if they were one."""

import json
import os
import sys
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from . import _native
from ._columns import Columns, Layout, Tables, choose
from ._errors import ConfigurationError, Error
from ._tables import Batch, batch_of

OnePath: TypeAlias = str | os.PathLike[str]
Paths: TypeAlias = OnePath | Iterable[OnePath]


def expand(paths: Paths) -> list[Path]:
    """The outputs that a path, a pattern or a list of those stands for."""
    patterns = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    if not patterns:
        raise ConfigurationError("the list of outputs is empty")

    found: dict[str, Path] = {}
    for pattern in patterns:
        for path in _native.paths_matching(Path(pattern)):
            real_path = os.path.realpath(path)
            if real_path in found:
                raise ConfigurationError(f"{path} is named twice, so its events would come twice")
            found[real_path] = path
    return list(found.values())


@dataclass
class Part:
    path: Path
    events: int
    provenance: dict[str, Any]


class Parts:
    """Outputs that have the chosen columns in common. One is open at a time, so there may be thousands."""

    def __init__(self, paths: Paths, tables: Tables, columns: Columns) -> None:
        self.parts: list[Part] = []
        self.layout: Layout = {}
        self._opened: tuple[Path, _native.Output] | None = None

        for path in expand(paths):
            output = self._open(path)
            layout = choose(path, output.layout(), tables, columns)
            if self.parts:
                self._check_same_layout(path, layout)
            else:
                self.layout = layout
            provenance = json.loads(output.provenance() or "{}")
            if not provenance.get("complete", True):
                warnings.warn(f"{path} is marked as incomplete", stacklevel=3)
            self._share_stored_conditions(provenance)
            self.parts.append(Part(path, output.event_count(), provenance))
        self.events = sum(part.events for part in self.parts)

    def _open(self, path: Path) -> _native.Output:
        if self._opened is None or self._opened[0] != path:
            self._opened = (path, _native.Output(path))
        return self._opened[1]

    def _share_stored_conditions(self, provenance: dict[str, Any]) -> None:
        """The geometry is most of a provenance, so thousands of parts should not each keep a copy."""
        key = "storedConditions"
        if self.parts and key in provenance and provenance[key] == self.parts[0].provenance.get(key):
            provenance[key] = self.parts[0].provenance[key]

    def _check_same_layout(self, path: Path, layout: Layout) -> None:
        for table in self.layout | layout:
            first_columns = self.layout.get(table, {})
            columns = layout.get(table, {})
            for column in first_columns | columns:
                first_type = first_columns.get(column, "missing")
                other_type = columns.get(column, "missing")
                if first_type != other_type:
                    raise Error(
                        f"{table}.{column} is {first_type} in {self.parts[0].path}, but {other_type} in {path}; "
                        "choose what they share with tables= or columns="
                    )

    def read(self, part: Part, first: int, end: int, enough_bytes: int = sys.maxsize) -> Batch:
        """Reads a part's events from `first` up to `end`, or fewer once they take `enough_bytes`."""
        output = self._open(part.path)
        stored = output.layout()
        choices = []
        for table, wanted in self.layout.items():
            column_numbers = [number for number, column in enumerate(stored[table]) if column in wanted]
            choices.append((list(stored).index(table), column_numbers))
        return batch_of(output.read(choices, first, end, enough_bytes))

    def read_range(self, start: int, stop: int) -> Iterator[tuple[Part, Batch]]:
        """Gives a batch for each part that has events in the range, which counts through all parts."""
        before = 0
        for part in self.parts:
            first = max(start - before, 0)
            end = min(stop - before, part.events)
            if first < end:
                yield part, self.read(part, first, end)
            before += part.events

    def read_nothing(self) -> Batch:
        """A batch with the chosen columns and no events."""
        return self.read(self.parts[0], 0, 0)
