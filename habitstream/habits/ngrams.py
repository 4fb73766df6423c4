"""Hashes that stand for words, n-grams and topics, alike in a population file and in a live count."""

import hashlib
from bisect import bisect_left
from typing import Any

LONGEST = 5  # words in a candidate of Ohno and Matsubara's
EDGE = 1  # the hash of a unit's start or end


def text_hash(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest(), "little")


def topic_hash(topic: str) -> int:
    return text_hash(f"topic {topic}")  # no word holds a space


def extended(gram: Any, word: Any) -> Any:
    """Return the hash of an n-gram, 0 if empty, with one more word or a topic. It takes ints or arrays of uint64."""
    return ((gram ^ (gram >> 31)) * 0x9E3779B97F4A7C15 + word) & 0xFFFF_FFFF_FFFF_FFFF


def phrase_key(sound: str) -> int:
    """Return the 32 bits under which profiles and populations count a phrase."""
    return text_hash(sound) & 0xFFFF_FFFF


def row_of(wanted: int, hashes: memoryview) -> int | None:
    """Return where a hash is in a sorted array. For one value, this is quicker than numpy's search."""
    row = bisect_left(hashes, wanted)
    return row if row < len(hashes) and hashes[row] == wanted else None
