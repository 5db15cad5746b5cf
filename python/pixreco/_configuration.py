"""Turns the arguments of a Python call into a job's configuration."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from . import _native

Configuration: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]
Changes: TypeAlias = Mapping[str, Any] | None


def _as_json_type(value: Any) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, range):
        return list(value)
    if isinstance(value, os.PathLike | bytes):
        return os.fsdecode(value)
    raise TypeError(f"a configuration cannot hold the {type(value).__name__} {value!r}")


def _as_yaml(value: object) -> bytes:
    """JSON is also YAML, and it quotes every text, so that none is read as syntax."""
    text = json.dumps(value, ensure_ascii=False, default=_as_json_type)
    # Python keeps the bytes of a file's name that are no UTF-8 as surrogates. This gives them back.
    return text.encode("utf-8", "surrogateescape")


def _option_key(name: str) -> str:
    """Turns max_events into maxEvents."""
    first, *others = name.split("_")
    return first + "".join(word[:1].upper() + word[1:] for word in others)


def settings_of(configuration: Configuration, changes: Changes, options: Mapping[str, Any]) -> _native.Configuration:
    if isinstance(configuration, Mapping):
        settings = _native.Configuration.of_yaml(_as_yaml(configuration))
    else:
        settings = _native.Configuration.of_file(Path(configuration))

    # Either of these replaces both limits of the configuration, as the flags do.
    if "max_events" in options or "duration" in options:
        settings.remove_option("maxEvents")
        settings.remove_option("duration")

    for key, value in (changes or {}).items():
        settings.set(f"{key}=".encode() + _as_yaml(value))
    for name, value in options.items():
        key = _option_key(name)
        if value is None:
            settings.remove_option(key)
        else:
            settings.set(f"options.{key}=".encode() + _as_yaml(value))
    return settings
