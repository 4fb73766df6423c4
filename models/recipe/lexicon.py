"""Builds models/lexicon.hsm: python -m models.recipe.lexicon [--corpora FOLDER] [-o FILE]

It needs `pip install ja-ginza`, for the word vectors. The population is counted with the lexicon, so build it next.
"""

import argparse
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from habitstream.files import bundled
from habitstream.habits.coinages import KANA_TAIL
from habitstream.habits.lexicon import TAIL, VERSION
from habitstream.habits.ngrams import phrase_key
from habitstream.habits.roles import GENERAL_NOUNS
from habitstream.japanese.script import normalise
from habitstream.japanese.words import Word, tokenise
from habitstream.modelfile import write_model
from models.recipe.corpora import CORPORA
from models.recipe.kana_nouns import is_nominal, noun_spellings
from models.recipe.logistic import fit_logistic
from models.recipe.speakers import Speakers, logged
from models.recipe.vectors import COMMON_WORDS, Vectors, load_vectors

LABELS = Path(__file__).with_name("word_labels.txt")
PENALTY = 0.12  # on the square of each weight, for vectors of length 1
UNLABELLED_WEIGHT = 0.06  # most words are topics, so a word without a label counts a little as one
LEAST_CHANCE = {"stance": 0.5, "talk": 0.3}  # a stance needs no frame, so an error there gives more away
FEWEST_SPEAKERS = 5  # who end a unit in the same kana, for that to be ordinary


def read_sections(path: Path) -> dict[str, list[str]]:
    """Return the words of a file, by the line in brackets above them."""
    sections = re.findall(r"^\[(.+)\]\n([^\[]*)", path.read_text(encoding="utf-8"), re.MULTILINE)
    return {name: words.split() for name, words in sections}


def graded(vectors: Vectors, labels: Mapping[str, str], words: Sequence[str], grades: Sequence[str]) -> set[str]:
    """Return the words of these grades: those labelled so, and those that a logistic model finds to be like them."""
    known = [word for word in labels if word in vectors.rows]
    unlabelled = sorted({vectors.rows[word] for word in words} - {vectors.rows[word] for word in known})
    directions = vectors.table / np.linalg.norm(vectors.table, axis=1, keepdims=True)
    inputs = np.hstack([np.ones((len(directions), 1)), directions])
    targets = np.array([labels[word] in grades for word in known] + [False] * len(unlabelled), float)
    weights = np.array([1] * len(known) + [UNLABELLED_WEIGHT] * len(unlabelled))
    fitted = fit_logistic(inputs[[vectors.rows[word] for word in known] + unlabelled], targets, PENALTY, weights)
    passes = 1 / (1 + np.exp(-inputs @ fitted)) >= LEAST_CHANCE[grades[-1]]
    learnt = {word for word in words if word not in labels and passes[vectors.rows[word]]}
    return learnt | {word for word, grade in labels.items() if grade in grades}


def ordinary_tails(speakers: Speakers) -> set[str]:
    """Return the last kana of units that several speakers share, as written and as a syllable stream has them."""
    sharers: Counter[str] = Counter()
    for turns in speakers.values():
        units = {unit for turn in turns for unit in normalise(turn.text)[0].split("、")}
        units |= {"".join(word.reading for word in tokenise(unit)[-TAIL:]) for unit in units}
        sharers.update({tail[0] for unit in units if (tail := KANA_TAIL.search(unit[-TAIL:]))})
    return {tail for tail, count in sharers.items() if count >= FEWEST_SPEAKERS}


def write_lexicon(vectors: Vectors, speakers: Speakers, output: Path) -> None:
    labels = {word: grade for grade, words in read_sections(LABELS).items() for word in words}
    words = [word for word in list(vectors.rows)[:COMMON_WORDS] if _is_a_content_word(tokenise(word))]
    stances = graded(vectors, labels, words, ["stance"])
    talk_words = graded(vectors, labels, words, ["stance", "talk"]) - stances
    readings = noun_spellings(vectors, speakers, stances | GENERAL_NOUNS)
    lists = {"stances": stances, "talk_words": talk_words, "ordinary_tails": ordinary_tails(speakers)}
    keys = np.unique(np.array(list(map(phrase_key, readings)), np.uint32))
    write_model(output, "lexicon", VERSION, {name: sorted(found) for name, found in lists.items()}, {"noun_keys": keys})
    print(f"{output}:", *(f"{len(found):,} {name}," for name, found in lists.items()), f"{len(keys):,} readings")


def _is_a_content_word(words: Sequence[Word]) -> bool:
    if any(word.subpos == "数詞" or word.detail in ("人名", "地名") for word in words):
        return False
    return all(map(is_nominal, words)) or (len(words) == 1 and words[0].pos in ("形状詞", "動詞", "副詞"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--corpora", type=Path, default=CORPORA)
    parser.add_argument("-o", "--output", type=Path, default=bundled("models") / "lexicon.hsm")
    arguments = parser.parse_args()
    chat = logged(*(arguments.corpora / "open" / f"{name}.jsonl.gz" for name in ("persona-chat", "party-chat")))
    write_lexicon(load_vectors(), chat, arguments.output)
