"""Makes a turn of named values: a table's row or a JSON object."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from habitstream.logs.times import seconds
from habitstream.logs.turn import Turn
from habitstream.session import MAX_LABEL_CHARACTERS
from habitstream.textfile import BadLine, Place

FIELDS = ("text", "user", "session", "topic", "id", "time")

# Best first, as `plain` spells them. A column serves the first field that takes it.
_USUAL_NAMES = {
    "text": "text utterance utterancetext transcript transcription content message messagetext sentence body "
    "発話 発話内容 発話文 発話テキスト 発言 発言内容 会話内容 テキスト 本文 書き起こし 文字起こし 認識結果 "
    "メッセージ 台詞 セリフ 内容",
    "user": "user userid username speaker speakerid speakername interlocutorid participant callerid caller customerid "
    "author sender name ユーザー ユーザ ユーザーid ユーザid ユーザー名 ユーザ名 話者 話者id 話者名 "
    "発話者 発話者id 発言者 スピーカー 利用者 利用者id 顧客id 送信者 氏名 名前",
    "session": "session sessionid conversation conversationid dialogueid dialogid callid chatid threadid "
    "セッション セッションid 会話id 会話番号 対話id 対話番号 通話id",
    "topic": "topic subject theme 話題 トピック テーマ",
    "id": "id turnid utteranceid messageid 発話id 発言id 発話番号 no",
    "time": "start starttime startms begin timestamp timestampms time timems datetime createdat "
    "開始 開始時刻 開始時間 時刻 日時 発話時刻 発話日時 タイムスタンプ 時間",
    "role": "role ロール 役割 from speaker 話者 sender",
}
_USER_ROLES = {"user", "human", "customer", "caller", "ユーザー", "ユーザ"}
_AGENT_ROLES = {"assistant", "system", "developer", "tool", "function", "model", "gpt", "bot", "agent", "ai"}
_AGENT_ROLES |= {"operator", "アシスタント", "システム", "ボット", "エージェント", "オペレーター", "オペレータ"}


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """Return a name without its case, width, spacing and unit: ` Start_Time (s)` as `starttime`."""
    return re.sub(r"[\s_.\-\ufeff]|\([^()]*\)", "", unicodedata.normalize("NFKC", name).casefold())


def tidy(label: str) -> str:
    return unicodedata.normalize("NFC", label.strip())


class Columns:
    """Finds each field by the name that the user chose, or else by a usual one."""

    def __init__(self, chosen: Mapping[str, str], *, times: bool) -> None:
        self.chosen = chosen
        self.unseen = set(chosen)
        self._times = times
        self._names = {field: [name] for field, name in chosen.items()}
        self._names |= {field: names.split() for field, names in _USUAL_NAMES.items() if field not in chosen}
        self.find = lru_cache(maxsize=64)(self._find)

    def _find(self, names: tuple[str, ...]) -> dict[str, str]:
        """Return, for each field that is there, its name among `names`."""
        free = {plain(name): name for name in reversed(names)}
        found = {}
        for field, wanted in self._names.items():
            for name in wanted:
                if plain(name) in free:
                    found[field] = name if name in names else free[plain(name)]
                    del free[plain(name)]
                    self.unseen.discard(field)
                    break
        return found

    def lacks_text(self, names: Iterable[str]) -> str:
        there = ", ".join(name[:20] for name in list(names)[:12]) or "nothing"
        wanted = self.chosen.get("text", "text")
        return f'there is no "{wanted}". Name the column or key of the words with --text-column. There is: {there}.'

    def turn(self, place: Place, record: Mapping[str, Any], outer: Turn) -> Turn | None:
        """Return the turn, or None for the agent's. What the record lacks comes from `outer`."""
        found = self.find(tuple(record))
        user, session, topic = self.labels(place, record, outer)
        if "role" in found and (role := _label(place, record, found["role"])):
            if plain(role) in _AGENT_ROLES:
                return None
            user = user if user or plain(role) in _USER_ROLES else role
        if "text" not in found:
            raise BadLine(place, self.lacks_text(record))
        text = _text(place, found["text"], record[found["text"]])
        if text is None:
            return None
        id = record[found["id"]] if "id" in found else None
        id = id if id is None or type(id) is int else _label(place, record, found["id"])
        start = seconds(place, found["time"], record[found["time"]]) if self._times and "time" in found else None
        return Turn(text, user, session, topic, id, (), start, (), outer.named_session or session != outer.session)

    def labels(self, place: Place, record: Mapping[str, Any], outer: Turn) -> tuple[str | None, str | None, str | None]:
        found = self.find(tuple(record))
        return (
            _label(place, record, found.get("user")) or outer.user,
            _label(place, record, found.get("session")) or outer.session,
            _label(place, record, found.get("topic")) or outer.topic,
        )


def _label(place: Place, record: Mapping[str, Any], name: str | None) -> str | None:
    if name is None or (value := record[name]) is None:
        return None
    if isinstance(value, str):
        if len(value) > MAX_LABEL_CHARACTERS:
            raise BadLine(place, f'"{name}" is limited to {MAX_LABEL_CHARACTERS:,} characters.')
        return tidy(value) or None
    if type(value) in (int, float):
        return str(value).removesuffix(".0")
    raise BadLine(place, f'"{name}" is {json_kind(value)}, not a string or a number.')


def _text(place: Place, name: str, value: object) -> str | None:
    """Return a string, or the words in a chat message's parts, which may hold none."""
    if isinstance(value, str):
        return value
    if not isinstance(value, list) or plain(name) != "content":
        raise BadLine(place, f'"{name}" is {json_kind(value)}, not a string.')
    parts = [part.get("text", part.get("transcript")) if isinstance(part, dict) else part for part in value]
    return "\n".join(_text(place, "text", part) or "" for part in parts if part is not None) or None


def json_kind(value: object) -> str:
    kinds = {type(None): "null", bool: "true or false", str: "a string", list: "a list", dict: "an object"}
    return kinds.get(type(value), "a number")
