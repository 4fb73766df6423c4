"""Decoders that turn a recogniser's messages into a session's verbs, live or from a saved stream.

    decoder = choose_decoder("vosk")
    for message in messages:
        for event in decoder.decode(message):
            update = apply(session, event)
    for event in decoder.flush():
        update = apply(session, event)

`Decoder` states the contract.
"""

from habitstream.errors import InputError
from habitstream.recognisers.amazon import AmazonTranscribe
from habitstream.recognisers.amivoice import AmiVoice
from habitstream.recognisers.assemblyai import AssemblyAI
from habitstream.recognisers.azure import Azure
from habitstream.recognisers.decoder import Decoder, Turns
from habitstream.recognisers.deepgram import Deepgram
from habitstream.recognisers.elevenlabs import ElevenLabs
from habitstream.recognisers.events import Event, apply
from habitstream.recognisers.google import Google
from habitstream.recognisers.julius import Julius
from habitstream.recognisers.openai import OpenAIRealtime
from habitstream.recognisers.sherpa import SherpaOnnx
from habitstream.recognisers.soniox import Soniox
from habitstream.recognisers.vosk import Vosk
from habitstream.recognisers.whisper import Whisper

__all__ = ["DECODERS", "Decoder", "Event", "Turns", "apply", "choose_decoder", "recognise"]

DECODERS: dict[str, type[Decoder]] = {
    decoder.name: decoder
    for decoder in (
        AmazonTranscribe,
        AmiVoice,
        AssemblyAI,
        Azure,
        Deepgram,
        ElevenLabs,
        Google,
        Julius,
        OpenAIRealtime,
        SherpaOnnx,
        Soniox,
        Vosk,
        Whisper,
    )
}


def choose_decoder(name: str, *, turns: Turns = "recogniser") -> Decoder:
    """Return a new decoder for one stream. Pass `turns="pauses"` for a saved stream."""
    if name not in DECODERS:
        raise InputError(f"There is no recogniser {name!r}. Choose from {', '.join(DECODERS)}.")
    return DECODERS[name](turns=turns)


def recognise(message: object) -> str | None:
    """Return the name of the recogniser whose shape this message has, or None. It never raises.

    Some messages, such as a status or Vosk's bare `{"text": ...}`, could be anyone's: try a stream's first several.
    """
    return next((name for name, decoder in DECODERS.items() if decoder.recognises(message)), None)
