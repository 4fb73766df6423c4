"""The corpora and the scorer, which lie beside a developer's checkout and nowhere else."""

import importlib.util
from functools import cache
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is not here")


@cache
def scorer():
    """Return ../shared/score.py as a module."""
    spec = importlib.util.spec_from_file_location("score", SHARED / "score.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@cache
def speech_turns():
    return scorer().read_lines(SHARED / "corpora" / "speech" / "turns.jsonl")
