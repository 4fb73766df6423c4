"""The file of the sieve, the network and the trees."""

import os
from functools import cache
from typing import NamedTuple

from habitstream.errors import ModelError
from habitstream.files import bundled
from habitstream.modelfile import read_model
from habitstream.repairs.learned import sieve
from habitstream.repairs.learned.description import Anchors, Measures
from habitstream.repairs.learned.evidence import EVIDENCE
from habitstream.repairs.learned.letter_rows import PARTS
from habitstream.repairs.learned.network import Network
from habitstream.repairs.learned.trees import Trees

KIND, VERSION = "repair model", 2
FEATURE_NAMES = {
    "pairs": list(sieve.PAIR_FEATURES),
    "sieve": list(sieve.FEATURES),
    "letters": [f"{name} ({rows})" for name, rows in PARTS.items()],
    "anchors": list(Anchors._fields),
    "measures": list(Measures._fields),
    "evidence": EVIDENCE,
}


class Model(NamedTuple):
    sieve: sieve.Sieve
    network: Network
    trees: Trees


def load_model(path: str | os.PathLike[str]) -> Model:
    fields, arrays = read_model(path, KIND, VERSION)
    fitted = fields.get("features", {})
    if others := [part for part, names in FEATURE_NAMES.items() if fitted.get(part) != names]:
        raise ModelError(f"{path} was fitted on other features ({', '.join(others)}). Fit it again with the recipe.")
    return Model(sieve.Sieve(arrays["sieve"]), Network(arrays), Trees(arrays))


@cache
def bundled_model() -> Model:
    return load_model(bundled("models") / "repairs.hsm")
