"""Finds the phrases of a unit: any n-gram without a topic or name, that does not cut into a larger piece of grammar."""

from habitstream.habits.parts import POLITE_END, UNIT_EDGE, Part, Parts
from habitstream.habits.phrases import Use, phrase_of
from habitstream.habits.roles import ADVERB, CONJUNCTION, FINAL, INTERJECTION, PARTICLE, PRIVATE

MAX_WORDS = 9

_SENTENCE_ENDS = FINAL + POLITE_END
_SENTENCE_STARTS = INTERJECTION + CONJUNCTION


def uses_in(parts: Parts) -> list[Use]:
    """Return the phrases, pieces and extensions included, of a unit's parts. Those start and end with its edge.

    A phrase runs to the first place where one can close. One with a head of its own may run on through the sentence,
    if it opens or closes the unit.
    """
    spans: list[tuple[int, int, bool]] = []  # start, end, and whether it leans on the word before
    heads: list[int] = []  # where the sentence's phrases with a head start
    endings: list[int] = []
    closed = 0  # the last place where a phrase could end
    before, part, end = parts[0], parts[1], 1
    for after in parts[2:]:
        end += 1
        if part.role in PRIVATE:
            heads, endings = [], []
        else:
            if before.context in part.heads_after:
                heads.append(end - 1)
            elif before.context in part.leans_after:
                endings.append(end - 1)
            if after.role not in part.binds:
                for start in heads:
                    if start >= closed or start == 1 or after is UNIT_EDGE:
                        spans.append((start, end, False))
                for start in endings:
                    spans.append((start, end, True))
                endings, closed = [], end
                if heads and (after is UNIT_EDGE or not _runs_on(parts[heads[0]], part, after)):
                    heads = []
                del heads[:-MAX_WORDS]
            elif part.can_stand_bare and after.trails_a_head and heads and end - heads[-1] <= 2:
                spans.append((heads[-1], end, False))
        before, part = part, after
    return [
        (phrase, parts[start - 1].as_left + parts[end].as_right)
        for start, end, leans in spans
        if end - start <= MAX_WORDS and (phrase := phrase_of(leans, *parts[start:end]))
    ]


def _runs_on(head: Part, last: Part, after: Part) -> bool:
    """Whether the sentence goes on. One can end though no pause shows it."""
    if after is head:  # うんうん
        return True
    starts_anew = after.role in _SENTENCE_STARTS or (after.role == ADVERB and last.role != PARTICLE)
    return not (starts_anew or last.context in _SENTENCE_ENDS or head.role == INTERJECTION)
