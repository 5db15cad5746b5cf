"""Works out which columns of which tables the arguments `tables` and `columns` ask for."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

from ._errors import ConfigurationError

ID_FIELDS = ("run", "luminosityBlock", "event")

Layout: TypeAlias = dict[str, dict[str, str]]
"""The type of each column of each table, as in layout["hits"]["charge"]."""

Tables: TypeAlias = Sequence[str] | None
Columns: TypeAlias = Sequence[str] | Mapping[str, Sequence[str]] | None


def _as_list(names: Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _full_names(columns: Columns) -> list[str]:
    """Turns {"hits": ["charge"]} into ["hits.charge"]."""
    if columns is None:
        return []
    if not isinstance(columns, Mapping):
        return _as_list(columns)
    return [f"{table}.{column}" for table, names in columns.items() for column in _as_list(names)]


def _check_table(path: Path, stored: Layout, table: str) -> None:
    if table not in stored:
        raise ConfigurationError(f"{path} has no table '{table}'; it has {', '.join(stored)}")


def _find_column(path: Path, stored: Layout, tables: list[str], name: str) -> list[tuple[str, str]]:
    """The tables and columns that a name stands for. A name without its table is looked for in all of `tables`."""
    found = [(table, name) for table in tables if name in stored[table]]
    if found:
        return found

    table, dot, column = name.partition(".")
    if not dot:
        known = "; ".join(f"{table} has {', '.join(stored[table])}" for table in tables)
        raise ConfigurationError(f"{path}: no table has a column '{name}': {known}")
    _check_table(path, stored, table)
    if column not in stored[table]:
        raise ConfigurationError(f"{path}: {table} has no column '{column}'; it has {', '.join(stored[table])}")
    return [(table, column)]


def choose(path: Path, stored: Layout, tables: Tables, columns: Columns) -> Layout:
    """The part of an output's layout that is asked for. `path` names the output in messages."""
    named_tables = list(stored) if tables is None else _as_list(tables)
    for table in named_tables:
        _check_table(path, stored, table)

    picked: Layout = {}
    for name in _full_names(columns):
        if name in ID_FIELDS:
            continue  # The ids always come.
        for table, column in _find_column(path, stored, named_tables, name):
            picked.setdefault(table, {})[column] = stored[table][column]

    if tables is None and columns is not None:
        chosen = picked
    else:
        chosen = {table: stored[table] for table in named_tables} | picked
    for table in chosen:
        if table in ID_FIELDS:
            raise ConfigurationError(f"{path}: the table '{table}' clashes with the events' id; leave it out")
    return chosen
