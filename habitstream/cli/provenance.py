"""The settings that made a report, in words for its readers."""

from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

import click

from habitstream.cli.options import caution_in_force
from habitstream.textfile import shown

_MOST_NAMED = 10


def described(settings: Mapping[str, Any], store_name: str | None) -> dict[str, str]:
    """A report gets passed round, so files go without their folders, and `store_name` has no password."""
    given = click.get_current_context().params
    protect_files = f", from {_listed(_names(given['protect_file']))}" if given["protect_file"] else ""
    return {
        "Logs": _listed(_names([*map(shown, given["logs"] or ["-"])])),
        "Caution": f"{caution_in_force(settings):g}" + (" (the default)" if settings["caution"] is None else ""),
        "Protected words": _listed(settings["protect"]) + protect_files,
        "Fillers": "removed" if settings["remove_fillers"] else "kept",
        "Repair method": settings["repair_method"],
        "Habit method": settings["habit_method"],
        "Population": Path(settings["population"]).name if settings["population"] else "bundled",
        "Hint": _hint(settings),
        "Store": (store_name if "://" in store_name else Path(store_name).name) if store_name else "none",
        "Version": version("habitstream"),
    }


def _hint(settings: Mapping[str, Any]) -> str:
    parts = [settings["hint_style"]]
    parts += [f"allows {_listed(settings['hint_allow'])}"] if settings["hint_allow"] else []
    parts += [f"denies {_listed(settings['hint_deny'])}"] if settings["hint_deny"] else []
    parts += [f"worded as {settings['hint_template']}"] if settings["hint_template"] else []
    return "; ".join(parts)


def _names(paths: Sequence[str]) -> list[str]:
    return [Path(path).name or path for path in paths]


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more or "none"
