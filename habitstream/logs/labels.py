"""What a speaker's label is: a role, a recording's number for a voice, or a name."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal

# As `plain` spells them.
_AGENTS = (
    "assistant system sys developer tool function model gpt chatgpt llm ai bot chatbot voicebot ivr "
    "agent operator op supervisor sv staff clerk receptionist representative rep csr support "
    "アシスタント システム ボット ロボット エージェント 自動音声 自動応答 音声案内 音声ガイダンス "
    "オペレーター オペレータ オペ コミュニケーター スーパーバイザー スタッフ "
    "担当 担当者 応対者 対応者 受付 窓口 係員 店員"
)
_USERS = (
    "user usr enduser human customer cust cu caller client guest visitor patient ユーザー ユーザ 利用者 人間 "
    "客 お客 お客様 お客さま お客さん 顧客 カスタマー クライアント ゲスト 発信者 入電者 相談者 患者 患者様 患者さん"
)
_AGENT = re.compile(
    rf"(?:{'|'.join(_AGENTS.split())})(?:\d+|(?<![a-z])[a-z])?"  # agent2, 店員a
    r"|オペレータ.*|.*(?:ボット|アシスタント|オペレーター?)"
)
_USER = frozenset(_USERS.split())
_BETWEEN_WORDS = re.compile(r"[\W_]+")
_NUMBERED = re.compile(
    r"(?:speaker|spk|guest|channel|ch|話者|発話者|発言者|スピーカー|チャンネル|チャネル)[ _-]?(?:\d\d?|[a-z?])"
)
_BARE = re.compile(r"\d|[A-Z]")


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """Return a name without its case, width, spacing and unit: ` Start_Time (s)` as `starttime`."""
    return re.sub(r"[\s_.\-\ufeff]|\([^()]*\)", "", _folded(name))


def tidy(label: str) -> str:
    return unicodedata.normalize("NFC", label.strip())


@lru_cache(maxsize=4096)
def side(label: str) -> Literal["agent", "user"] | None:
    """Return whose role this is, or None for a name. An agent's may come with a name: Agent 2, 佐藤(オペレーター)."""
    if plain(label) in _USER:
        return "user"
    words = _BETWEEN_WORDS.split(_folded(re.sub(r"\bAi\b", "", label)))  # Ai is a given name
    return "agent" if any(map(_AGENT.fullmatch, words)) else None


@lru_cache(maxsize=4096)
def is_numbered(label: str) -> bool:
    """Whether it is like SPEAKER_00, spk_1 or 話者A."""
    return bool(_NUMBERED.fullmatch(_folded(label)))


def is_bare(label: str) -> bool:
    """Whether it is like 0 or A."""
    return len(label) == 1 and bool(_BARE.fullmatch(unicodedata.normalize("NFKC", label)))


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()
