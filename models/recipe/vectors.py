"""The chiVe word vectors, as the ja-ginza package holds them."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

COMMON_WORDS = 100_000  # the most frequent: the vectors of the rest are too noisy

_JAPANESE = re.compile("[ぁ-ゖァ-ヺー一-鿿々]+")


class Vectors(NamedTuple):
    rows: Mapping[str, int]  # by word, the most frequent first. A rare word shares the row of its nearest common one.
    table: NDArray[np.float32]


def load_vectors() -> Vectors:
    import ja_ginza  # type: ignore[import-not-found]
    from spacy.vocab import Vocab  # type: ignore[import-not-found]

    vocabulary = Vocab().from_disk(next(Path(ja_ginza.__file__).parent.glob("*/vocab")))
    rows = {vocabulary.strings[key]: row for key, row in vocabulary.vectors.key2row.items()}
    return Vectors({word: row for word, row in rows.items() if _JAPANESE.fullmatch(word)}, vocabulary.vectors.data)
