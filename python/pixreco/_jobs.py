import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Generic, Self, TypeAlias, TypeVar

import numpy as np

from . import _native
from ._errors import Error
from ._tables import Batch, Event, Table

Configuration: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]
Changes: TypeAlias = Mapping[str, Any] | None
Item = TypeVar("Item", Batch, Event)


class Job(Generic[Item]):
    """A running job, and an iterator over its results. Closing it, or dropping it, stops the job."""

    def __init__(self, job: _native.Job, split: Callable[[Batch], Iterable[Item]]) -> None:
        self._job: _native.Job | None = job
        self._split: Callable[[Batch], Iterable[Item]] = split
        self._items: Iterator[Item] = iter(())
        self.report: dict[str, Any] = {}
        """What --report would write; empty until the job has ended."""

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Item:
        while (item := next(self._items, None)) is None:
            if self._job is None:
                raise StopIteration
            if (found := self._job.next()) is None:
                self.close()
                if self.report["error"] is not None:
                    raise Error(self.report["error"])
            else:
                ids, tables = found
                self._items = iter(self._split(Batch(*ids, {name: Table(*table) for name, table in tables.items()})))
        return item

    def close(self) -> None:
        """Ends the job after the batches in flight. An output that is cut short is marked as incomplete."""
        if self._job is not None:
            self._job.stop()
            self.report = json.loads(self._job.report())
        self._job = None
        self._items = iter(())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _as_yaml(value: object) -> str:
    def plain(other: Any) -> object:
        if isinstance(other, np.ndarray | np.generic):
            return other.tolist()
        return dict(other) if isinstance(other, Mapping) else os.fspath(other)

    return json.dumps(value, ensure_ascii=False, default=plain)


def start(
    configuration: Configuration,
    changes: Changes,
    options: Mapping[str, Any],
    wants_events: bool = True,
    source: _native.GivenSource | None = None,
) -> _native.Job:
    if isinstance(configuration, Mapping):
        settings = _native.Configuration(_as_yaml(configuration), "<dict>")
    else:
        settings = _native.Configuration(Path(configuration))
    if "max_events" in options or "duration" in options:  # either replaces both limits, as the flags do
        settings.remove_option("maxEvents")
        settings.remove_option("duration")
    for key, value in (changes or {}).items():
        settings.set(f"{key}={_as_yaml(value)}")
    for name, value in options.items():
        key = re.sub("_(.)", lambda match: match[1].upper(), name)
        if value is None:
            settings.remove_option(key)
        else:
            settings.set(f"options.{key}={_as_yaml(value)}")
    return _native.Job(settings, wants_events, source)


def batches(configuration: Configuration, set: Changes = None, **options: Any) -> Job[Batch]:
    """Starts a job, and gives its `outputs.tables` batch by batch, in input order and without copying them.

    The configuration is a file, the name of one that comes with pixreco, or a dict. `set` is as --set, for example
    {"clusters.morphing": True}. The other arguments are the command's flags: max_events is --max-events.
    """
    return Job(start(configuration, set, options), lambda batch: [batch])


def events(configuration: Configuration, set: Changes = None, **options: Any) -> Job[Event]:
    """The same as batches(), event by event."""
    return Job(start(configuration, set, options), iter)


def run(configuration: Configuration, set: Changes = None, **options: Any) -> dict[str, Any]:
    """Runs a job to its end, as the command does, and returns its report. The arguments are those of batches()."""
    with Job(start(configuration, set, options, wants_events=False), lambda batch: [batch]) as job:
        next(job, None)
    return job.report
