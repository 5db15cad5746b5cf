"""Runs jobs, and iterates over their results."""

import json
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Generic, Self, TypeVar

from . import _native
from ._configuration import Changes, Configuration, settings_of
from ._errors import Error
from ._tables import Batch, Event, batch_of

Item = TypeVar("Item", Batch, Event)


class Job(Generic[Item]):
    """A running job, and an iterator over its results. Closing it, or dropping it, stops the job."""

    def __init__(self, job: _native.Job, split: Callable[[Batch], Iterable[Item]]) -> None:
        self._job: _native.Job | None = job
        self._split: Callable[[Batch], Iterable[Item]] = split
        self._items: Iterator[Item] = iter(())
        self.report: dict[str, Any] = {}
        """What --report would write. It is empty until the job has ended."""

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Item:
        item = next(self._items, None)
        while item is None:
            self._items = iter(self._split(self._next_batch()))
            item = next(self._items, None)
        return item

    def _next_batch(self) -> Batch:
        if self._job is None:
            raise StopIteration
        found = self._job.next()
        if found is not None:
            return batch_of(found)
        self.close()
        if self.report["error"] is not None:
            raise Error(self.report["error"])
        raise StopIteration

    def close(self) -> None:
        """Ends the job after the batches in flight. An output that is cut short is marked as incomplete."""
        if self._job is None:
            return
        self._job.stop()
        self.report = json.loads(self._job.report())
        self._job = None
        self._items = iter(())
        # The command prints these in its summary.
        for warning in self.report["warnings"]:
            warnings.warn(warning, stacklevel=2)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def whole(batch: Batch) -> list[Batch]:
    """The `split` of a Job that gives batches."""
    return [batch]


def batches(configuration: Configuration, set: Changes = None, **options: Any) -> Job[Batch]:
    """Starts a job, and gives its `outputs.tables` batch by batch, in input order and without copying them.

    The configuration is a file, the name of one that comes with pixreco, or a dict. `set` is as --set, for example
    {"clusters.morphing": True}. The other arguments are the command's flags: max_events is --max-events.
    """
    settings = settings_of(configuration, set, options)
    return Job(_native.Job.start(settings, _native.Delivery.BATCHES, None), whole)


def events(configuration: Configuration, set: Changes = None, **options: Any) -> Job[Event]:
    """The same as batches(), event by event."""
    settings = settings_of(configuration, set, options)
    return Job(_native.Job.start(settings, _native.Delivery.BATCHES, None), iter)


def run(configuration: Configuration, set: Changes = None, **options: Any) -> dict[str, Any]:
    """Runs a job to its end, as the command does, and returns its report. The arguments are those of batches()."""
    settings = settings_of(configuration, set, options)
    with Job(_native.Job.start(settings, _native.Delivery.NOTHING, None), whole) as job:
        next(job, None)  # There are no batches, so this waits for the end.
    return job.report
