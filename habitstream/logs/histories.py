"""Saved conversations of Amazon Connect and LiveKit, as chats."""

from typing import Any

_LIVEKIT_ITEMS = ("message", "function_call", "function_call_output", "agent_handoff", "agent_config_update")


def as_a_chat(value: dict[str, Any]) -> dict[str, Any]:
    """Return a saved conversation as labels and `messages`, and any other object as it is."""
    history = _object(value.get("chat_history")) or value  # a LiveKit session's report holds one
    if any(item.get("type") in _LIVEKIT_ITEMS for item in _objects(history.get("items"))):
        messages = [item for item in history["items"] if _object(item).get("type", "message") == "message"]
        return _chat(value, value.get("room_id"), messages)
    segments = [segment.get("Transcript") for segment in _objects(value.get("Segments"))]
    said = [item for item in _objects(value.get("Transcript") or segments) if "Content" in item]
    if any("ParticipantId" in item or "ParticipantRole" in item for item in said) or _is_connects_page(value):
        return _connect(value, said)
    return value


def _is_connects_page(value: dict[str, Any]) -> bool:
    """A page of live analysis may hold no finished segment."""
    return any("Utterance" in segment or "Categories" in segment for segment in _objects(value.get("Segments")))


def _connect(contact: dict[str, Any], said: list[dict[str, Any]]) -> dict[str, Any]:
    roles = {str(one.get("ParticipantId")): one.get("ParticipantRole") for one in _objects(contact.get("Participants"))}
    messages = [
        {
            "role": item.get("ParticipantRole")
            or roles.get(str(item.get("ParticipantId")))
            or item.get("ParticipantId"),
            "text": item["Content"],
            "id": item.get("Id"),
            "start_ms": item.get("BeginOffsetMillis", item.get("AbsoluteTime")),
        }
        for item in said
        if item.get("Type", "MESSAGE") == "MESSAGE"
    ]
    session = contact.get("ContactId") or contact.get("InitialContactId")
    session = session or _object(contact.get("CustomerMetadata")).get("ContactId")
    return _chat(contact, session, messages)


def _chat(saved: dict[str, Any], session: object, messages: list[Any]) -> dict[str, Any]:
    labels = {key: value for key, value in saved.items() if isinstance(value, str | int)}
    return {**({"session": session} if session else {}), **labels, "messages": messages}


def _object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _objects(value: object) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
