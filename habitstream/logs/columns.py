"""Finds the fields of a turn among named values: a table's row or a JSON object."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from habitstream.logs.labels import plain, tidy
from habitstream.session import MAX_LABEL_CHARACTERS
from habitstream.textfile import BadLine, Place

FIELDS = ("text", "user", "role", "session", "topic", "id", "time")

_SPEAKERS = "speaker participant sender author 話者 発話者 発言者 スピーカー 送信者"
_ROLES = " ".join(
    speaker + kind
    for speaker in _SPEAKERS.split()
    for kind in ("role", "type", "kind", "区分", "種別", "種類", "タイプ", "属性", "役割", "ロール")
)
# Best first, as `plain` spells them. A column serves the first field that takes it.
# A user is an id. A speaker or name may turn out to be a role or a recording's number.
_USUAL_NAMES = {
    "text": "text utterance utterancetext transcript transcription content message messagetext sentence body "
    "発話 発話内容 発話文 発話テキスト 発言 発言内容 会話内容 テキスト 本文 書き起こし 文字起こし 認識結果 "
    "メッセージ 台詞 セリフ 内容",
    "user": "user userid username callerid caller customerid memberid patientid ユーザー ユーザ ユーザーid ユーザid "
    "ユーザー名 ユーザ名 利用者 利用者id 顧客id 顧客番号 顧客コード お客様id お客様番号 会員id 会員番号 患者id "
    "customername 顧客名 お客様名",
    "role": f"role {_ROLES} ロール 役割 立場",
    "speaker": f"{_SPEAKERS} speakerlabel speakertag 話者ラベル 話者番号 from",
    "name": "speakerid speakername interlocutorid participantid 話者id 話者名 発話者id 発話者名 発言者名 "
    "name 氏名 名前",
    "session": "session sessionid conversation conversationid dialogueid dialogid callid callsid contactid chatid "
    "threadid meetingid recordingid セッション セッションid 会話id 会話番号 対話id 対話番号 通話id 通話番号 コールid "
    "応対id 録音id recording audiofile filename file 音声ファイル ファイル名",
    "topic": "topic subject theme 話題 トピック テーマ",
    "id": "id turnid utteranceid messageid 発話id 発言id 発話番号 no",
    "time": "start starttime startms begin timestamp timestampms time timems datetime createdat "
    "開始 開始時刻 開始時間 時刻 日時 発話時刻 発話日時 タイムスタンプ 時間",
}


class Columns:
    """Finds each field by the name that the user chose, or else by a usual one."""

    def __init__(self, chosen: Mapping[str, str], *, times: bool, fields: Iterable[str] = _USUAL_NAMES) -> None:
        self.chosen = chosen
        self.unseen = set(chosen)
        self.times = times
        self.fields = {*chosen, *fields}
        self._names = {field: [name] for field, name in chosen.items()}
        self._names |= {field: _USUAL_NAMES[field].split() for field in fields if field not in chosen}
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


def label_of(place: Place, record: Mapping[str, Any], name: str | None) -> str | None:
    if name is None or (value := record.get(name)) is None:
        return None
    if isinstance(value, str):
        if len(value) > MAX_LABEL_CHARACTERS:
            raise BadLine(place, f'"{name}" is limited to {MAX_LABEL_CHARACTERS:,} characters.')
        return tidy(value) or None
    if type(value) in (int, float):
        return str(value).removesuffix(".0")
    raise BadLine(place, f'"{name}" is {json_kind(value)}, not a string or a number.')


def text_of(place: Place, name: str, value: object) -> str | None:
    """Return a string, or the words in a chat message's parts, which may hold none."""
    if isinstance(value, str):
        return value
    if not isinstance(value, list) or plain(name) != "content":
        raise BadLine(place, f'"{name}" is {json_kind(value)}, not a string.')
    parts = [part.get("text", part.get("transcript")) if isinstance(part, dict) else part for part in value]
    return "\n".join(text_of(place, "text", part) or "" for part in parts if part is not None) or None


def json_kind(value: object) -> str:
    kinds = {type(None): "null", bool: "true or false", str: "a string", list: "a list", dict: "an object"}
    return kinds.get(type(value), "a number")
