"""The last test of a phrase that scores as a habit: whether it is a topic or name in kana, or a piece of one."""

from collections.abc import Iterable

from habitstream.habits.families import is_hosted
from habitstream.habits.names import could_be_a_name, places_for_a_noun
from habitstream.habits.neighbours import Company
from habitstream.habits.norms import RARE, Norms
from habitstream.habits.phrases import LEANING, Phrase

ALWAYS = 0.8  # of a phrase's uses


def might_be_content(phrase: Phrase, company: Company, wholes: Iterable[Phrase], norms: Norms) -> bool:
    """`wholes` are the extensions in which the phrase is mostly said."""
    has_one_neighbour = max(company.same_left, company.same_right) >= ALWAYS
    is_cut_short = phrase.spelling.endswith(("っ", "ー")) and phrase.shape == "adverb" and company.closes < 0.5
    if has_one_neighbour or is_cut_short or _holds_a_noun(phrase, norms):
        return True
    return any(_holds_a_noun(whole, norms) for whole in wholes if not is_hosted(whole))


def _holds_a_noun(phrase: Phrase, norms: Norms) -> bool:
    is_ending = phrase.shape in LEANING
    return could_be_a_name(phrase.spelling, is_ending) or reads_as_a_noun(phrase, norms)


def reads_as_a_noun(phrase: Phrase, norms: Norms) -> bool:
    """What many people say in any register keeps its meaning: じゃん is also a name."""
    places = places_for_a_noun(phrase.spelling, phrase.shape in LEANING)
    return max(norms.of(phrase.key)) < RARE and any(map(norms.is_topic, places))
