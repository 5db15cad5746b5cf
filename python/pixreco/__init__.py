"""Local reconstruction for the CMS pixel detector. docs/python.md is the guide."""

from . import _native
from ._clustering import cluster
from ._errors import ConfigurationError, Error
from ._export import to_parquet, to_root
from ._geometry import geometry, readout
from ._histograms import Histogram, histograms
from ._jobs import Job, batches, events, run
from ._outputs import open
from ._tables import Batch, Event, Table

__version__ = _native.version()
__all__ = [
    "Batch",
    "ConfigurationError",
    "Error",
    "Event",
    "Histogram",
    "Job",
    "Table",
    "batches",
    "cluster",
    "events",
    "geometry",
    "histograms",
    "open",
    "readout",
    "run",
    "to_parquet",
    "to_root",
]
