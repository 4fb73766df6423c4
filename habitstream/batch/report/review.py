"""A replay, gathered for a person to review: by speaker and call, and as one list of cuts."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from habitstream.batch.player import Played
from habitstream.batch.report.lines import habit_changes, speaker_name
from habitstream.batch.report.marks import inner_pauses
from habitstream.habits import Catchphrase
from habitstream.logs.turn import Turn
from habitstream.update import Removal


@dataclass(slots=True)
class Line:
    """A turn in a transcript. `number` counts its speaker's turns from 1, through all their calls."""

    speaker: "Speaker"
    number: int
    turn: Turn
    removed: tuple[Removal, ...]
    pauses: list[int]
    habit_changes: list[str]

    @property
    def anchor(self) -> str:
        return f"{self.speaker.anchor}-turn-{self.number}"


@dataclass
class Speaker:
    """One person's calls, and their habits as of the latest turn.

    Attributes:
        emerged: The turn at which each phrase first became a catchphrase. One that came from a store has none.
        scores: Each phrase's score after the turns at which it was a catchphrase.
    """

    name: str
    anchor: str
    turns: int = 0
    cuts: int = 0
    calls: defaultdict[str | None, list[Line]] = field(default_factory=lambda: defaultdict(list))
    catchphrases: list[Catchphrase] = field(default_factory=list)
    hint: str = ""
    emerged: dict[str, Line] = field(default_factory=dict)
    scores: defaultdict[str, list[tuple[int, float]]] = field(default_factory=lambda: defaultdict(list))

    def add(self, played: Played) -> Line:
        self.turns += 1
        self.cuts += len(played.removed)
        pauses = inner_pauses(played.turn.text, played.turn.breaks)
        line = Line(self, self.turns, played.turn, played.removed, pauses, habit_changes(played))
        self.calls[played.turn.session].append(line)
        for phrase in played.gained:
            self.emerged.setdefault(phrase, line)
        for old, new in self._respelled(played):
            self.scores[new] = sorted(self.scores[new] + self.scores.pop(old, []))
            if old in self.emerged:
                self.emerged.setdefault(new, self.emerged[old])
        self.catchphrases, self.hint = played.catchphrases, played.hint
        for habit in played.catchphrases:
            self.scores[habit.phrase].append((line.number, habit.score))
        return line

    def _respelled(self, played: Played) -> Iterable[tuple[str, str]]:
        """Pair the habits that went without being lost with those that came without being gained."""
        known = [habit.phrase for habit in self.catchphrases] + list(played.gained)
        held = [habit.phrase for habit in played.catchphrases]
        went = [phrase for phrase in known if phrase not in held and phrase not in played.lost]
        return zip(went, [phrase for phrase in held if phrase not in known], strict=False)


class Review:
    """The totals, the speakers in order of first appearance, and the cuts.

    Attributes:
        cuts: Each cut with its turn, least certain first.
        duplicates: Turns that the log held twice. They count nowhere else.
        steered: Turns for which the agent had changed the settings.
    """

    def __init__(self, replay: Iterable[Played]) -> None:
        speakers: dict[object, Speaker] = {}
        self.cuts: list[tuple[Removal, Line]] = []
        self.duplicates = self.steered = characters = 0
        for played in replay:
            if played.duplicate:
                self.duplicates += 1
                continue
            who = played.turn.speaker
            if who not in speakers:
                speakers[who] = Speaker(speaker_name(played.turn), f"user-{len(speakers) + 1}")
            line = speakers[who].add(played)
            self.cuts += ((cut, line) for cut in played.removed)
            self.steered += bool(played.turn.settings)
            characters += len(played.turn.text)
        self.cuts.sort(key=lambda found: found[0].confidence)
        self.speakers = list(speakers.values())
        self.turns = sum(speaker.turns for speaker in self.speakers)
        self.calls = sum(len(speaker.calls) for speaker in self.speakers)
        self.kinds = Counter(cut.kind for cut, _ in self.cuts)
        self.share_cut = sum(len(cut.text) for cut, _ in self.cuts) / (characters or 1)
