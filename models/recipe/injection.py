"""Makes typed lines sound spoken: pauses, fillers, and repairs in the shapes that real ones take."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile

from habitstream.japanese.script import MORA, is_kanji, katakana
from habitstream.japanese.words import Word
from models.recipe.dictionary import entries
from models.recipe.labels import Piece
from models.recipe.phrases import PAUSE, PRONOUNCED, Phrase, tag_of, word_piece

_FILLERS = {
    "えー": 14, "あのー": 10, "あの": 10, "まー": 7, "ま": 7, "あ": 8, "あー": 7, "うーん": 7,
    "うん": 8, "はい": 7, "んー": 6, "ん": 3, "え": 4, "その": 3, "そのー": 1, "えーと": 4,
    "えっと": 3, "えーっと": 2, "えっとー": 2, "えと": 1, "うんと": 1, "おー": 2, "うー": 1, "いー": 1,
    "まあ": 2, "あっ": 1, "へー": 1, "ええと": 1, "ええ": 1, "あのう": 1,
}  # fmt: skip
_ASIDES = ("なんか", "こう", "ちょっと", "もう", "そうですね", "やっぱり", "で", "なんだろう")
_SEARCHES = ("あれ", "ほら", "なんだっけ", "なんていうか", "すみません", "なんか", "こう", "なんだろう")
_MORA = re.compile(MORA)
_MORAE = "あいうえおかきくけこさしすせそたちつてとなにのはまみもよらりるれんがじでどばっー"
_PARTICLES = ("は", "が", "を", "の", "に", "で", "も", "と", "とか", "って")
_JOINERS = ("と", "とか", "とか", "や", "か", "も", "だったり", "じゃなくて")
_COMPOUND_TAGS = (tag_of("名詞", first=False), tag_of("接尾辞", first=False))
_NOUN_TAGS = (tag_of("名詞", first=True), tag_of("名詞", first=False))


class Speaker:
    """Says lines aloud, stumbling. Changed restarts are drawn from the phrases of `lines`."""

    def __init__(self, lines: Iterable[list[Phrase]], seed: int) -> None:
        self._random = random.Random(seed)
        self._phrases = [phrase for line in lines for phrase in line]
        self._by_lemma = defaultdict[str, list[Phrase]](list)
        for phrase in self._phrases:
            self._by_lemma[phrase.head.lemma].append(phrase)
        self._nouns_by_edge = defaultdict[str, list[Word]](list)
        for noun in dict.fromkeys(phrase.head for phrase in self._phrases if phrase.head.subpos == "普通名詞"):
            for edge in (noun.surface[0], noun.surface[-1], ""):
                self._nouns_by_edge[edge].append(noun)
        self._rare_words = defaultdict[str, list[Word]](list)
        for word in entries():
            self._rare_words[word.pos].append(word)
            if "ァ" <= word.surface[0] <= "ヶ" and (word.subpos == "固有名詞" or word.pos == "副詞"):
                self._rare_words["loanword"].append(word)
        self._fillers = [Piece(filler, filler, "filler") for filler, weight in _FILLERS.items() for _ in range(weight)]
        self._repairs = 0

    def say(self, line: list[Phrase]) -> list[Piece]:
        chance = self._random.random
        hesitancy = 0 if chance() < 0.25 else chance() * 0.4
        line, keeps_marks = self._reword(line), chance() < 0.6
        pieces: list[Piece] = []
        for index, phrase in enumerate(line):
            pieces += self._hesitation(hesitancy * (2 if not pieces or pieces[-1].kind == "pause" else 0.6))
            if chance() < hesitancy * 0.15:
                pieces.append(Piece(aside := self._random.choice(_ASIDES), aside))
            if chance() < hesitancy * 0.1:
                pieces += [self._fragment(self._random.choice(self._phrases).pieces, "fragment"), *self._gap(0.3)]
            stumble = 0.03 if phrase.head.pos == "感動詞" else 0.085
            while chance() < stumble:
                pieces += self.false_start(line[index : index + 4])
                stumble = 0.1
            pieces += phrase.pieces
            is_last = index == len(line) - 1
            if chance() < (0.5 if is_last else 0.85 if phrase.mark else hesitancy * 0.7):
                pieces.append(Piece(phrase.mark, "", "pause") if phrase.mark and keeps_marks else PAUSE)
        return pieces

    def _reword(self, line: list[Phrase]) -> list[Phrase]:
        """Add what is fluent, common in speech and rare in chat: dropped particles, parallels and unknown words."""
        chance, choice = self._random.random, self._random.choice
        reworded: list[Phrase] = []
        for pieces, head, mark in line:
            noun = head.pos == "名詞" and head.subpos != "数詞"
            if (noun or head.pos == "副詞") and chance() < 0.06:
                head = choice(self._rare_words[choice((head.pos, head.pos, "loanword"))])
                pieces = (word_piece(head, True), *pieces[1:])
            if len(pieces) > 1 and pieces[-1].written in ("は", "が", "を") and chance() < 0.12:
                pieces = pieces[:-1]
            if noun and chance() < 0.035:
                other = choice(self._nouns_by_edge.get(choice((head.surface[0], head.surface[-1], ""))) or [head])
                compound = [piece for piece in pieces[1:3] if piece.tag in _COMPOUND_TAGS]
                joiner = choice(_JOINERS) if other is not head else "と"
                parallel = Phrase(
                    (word_piece(other, True), *compound, Piece(joiner, joiner)), other, "、" * (chance() < 0.3)
                )
                shares_modifier = reworded and not reworded[-1].mark and chance() < 0.3
                reworded += [parallel, reworded[-1]] if shares_modifier else [parallel]
                if joiner in ("とか", "も", "だったり") and chance() < 0.6:
                    pieces = (pieces[0], *compound, Piece(joiner, joiner))
            reworded.append(Phrase(pieces, head, mark))
        return reworded

    def _hesitation(self, rate: float) -> list[Piece]:
        pieces: list[Piece] = []
        while self._random.random() < rate:
            pieces += [self._random.choice(self._fillers)] + [PAUSE] * (self._random.random() < 0.45)
            rate *= 0.5
        return pieces

    def _gap(self, pause_rate: float) -> list[Piece]:
        chance, choice = self._random.random, self._random.choice
        mark = Piece(choice("。。…-"), "", "pause") if chance() < 0.06 else PAUSE
        gap = [mark] * (chance() < pause_rate) + self._hesitation(0.22)
        while chance() < 0.04:
            gap += [Piece(search := choice(_SEARCHES), search, "optional"), PAUSE]
        return gap

    def _fragment(self, pieces: Iterable[Piece], kind: str) -> Piece:
        first, *others = pieces
        morae = _MORA.findall(first.kana + "".join(piece.kana for piece in others))
        length = self._random.choices((1, 2, 3, 4, 5), (52, 29, 11, 5, 3))[0]
        said = morae[: max(1, min(length, len(morae) - 1))]
        if len(said) > 1 and self._random.random() < 0.2:
            said[-1] = self._random.choice(_MORAE)
        kana = written = "".join(said)
        if "ァ" <= first.written[0] <= "ヶ" and self._random.random() < 0.7:
            written = katakana(kana)
        elif len(first.written) > 1 and is_kanji(first.written[0]) and len(said) == 2 and self._random.random() < 0.3:
            written = first.written[0]
        return Piece(written, kana, kind)

    def slip(self, pieces: Sequence[Piece]) -> Piece:
        """Return a long start of the phrase with one mora wrong, dropped or added: なんねい for なんめい."""
        morae = _MORA.findall("".join(piece.kana for piece in pieces))
        if len(morae) < 4:
            return self._fragment(pieces, "repair")
        said = morae[: self._random.randint(4, min(len(morae), 7))]
        place, wrong = self._random.randint(2, len(said) - 2), self._random.choice(_MORAE)
        said[place] = self._random.choice((wrong, wrong, "", wrong + said[place]))
        return Piece("".join(said), "".join(said))

    def _stutter(self, first: Piece) -> list[Piece]:
        chance = self._random.random
        kana = _MORA.findall(first.kana)[0] + "っ" * (chance() < 0.05)
        written = katakana(kana) if "ァ" <= first.written[0] <= "ヶ" and chance() < 0.8 else kana
        mark = [Piece(self._random.choice("、、、、、、-…"), "", "pause")] * (chance() < 0.85)
        return [Piece(written, kana, "repair", self._repairs), *mark] * self._random.choices((2, 3, 4), (6, 3, 1))[0]

    def false_start(self, ahead: list[Phrase]) -> list[Piece]:
        """Return a first version of the phrases ahead, and the gap before them."""
        self._repairs += 1
        shape = self._random.random()
        if ahead[0].head.subpos == "数詞":  # only a whole phrase with its particle is a repair
            if ahead[0].pieces[-1].written not in _PARTICLES or shape < 0.4:
                return []
            said, pause_rate = list(ahead[0].pieces), 0.7
        elif shape < 0.06:
            return self._stutter(ahead[0].pieces[0])
        elif shape < 0.44:
            said, pause_rate = [self._fragment(ahead[0].pieces, "repair")], 0.35
        elif shape < 0.52:
            said, pause_rate = [self.slip(ahead[0].pieces)], 0.4
        elif shape < 0.6 and (shorter := self._without_a_word(ahead)):
            said, pause_rate = shorter, 0.55
        else:
            said, pause_rate = self._whole_words(ahead), 0.62
        return [Piece(p.written, p.kana, "repair", self._repairs, p.tag) for p in said] + self._gap(pause_rate)

    def _without_a_word(self, ahead: list[Phrase]) -> list[Piece]:
        """Return the start of the unit, less what the speaker goes back to add: 会場の for 試験会場の."""
        first, *others = _unit(ahead)
        nouns = len(list(takewhile(lambda piece: piece.tag in _NOUN_TAGS, first.pieces)))
        if 1 < nouns < len(first.pieces):
            forgotten = self._random.choice((0, nouns - 1))
            return [piece for place, piece in enumerate(first.pieces) if place != forgotten]
        if len(others) < 2:
            return []
        return [*first.pieces, *others[1].pieces[: self._random.randint(1, 3)]]

    def _whole_words(self, ahead: list[Phrase]) -> list[Piece]:
        chance, choice = self._random.random, self._random.choice
        unit = _unit(ahead)
        if len(unit) > 1 and chance() < 0.33:  # words are put in before the restart
            unit = unit[self._random.randint(1, min(2, len(unit) - 1)) :]
        *whole, last = unit[: self._random.choices((1, 2, 3), (78, 18, 4))[0]]
        said = [piece for phrase in whole for piece in phrase.pieces]
        shape = chance()
        if whole and shape < 0.25:
            return [*said, self._fragment(last.pieces, "repair")]
        if shape > 0.8 and last.head.lemma:  # the same word, ending another way
            last = choice(self._by_lemma.get(last.head.lemma) or [last])
        elif shape > 0.74 and last.head.pos in ("名詞", "代名詞"):
            particle = choice(_PARTICLES)
            return [*said, last.pieces[0], Piece(particle, PRONOUNCED.get(particle, particle))]
        length = len(last.pieces) if chance() < 0.3 else self._random.randint(1, min(len(last.pieces), 3))
        return said + list(last.pieces[:length])


def _unit(ahead: list[Phrase]) -> list[Phrase]:
    return ahead[: next((n for n, phrase in enumerate(ahead, 1) if phrase.mark), len(ahead))]
