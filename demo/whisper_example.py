"""A WAV file through Whisper and habitstream. The model, about 1 GB, is downloaded on first use.

pip install ".[whisper]"
python demo/whisper_example.py speech.wav
"""

import click
import soundfile
import soxr

from habitstream import HabitStream
from habitstream.loop import follow
from habitstream.recognisers import choose_decoder

WHISPER_RATE = 16_000


def read_speech(path):
    try:
        samples, rate = soundfile.read(path, dtype="float32", always_2d=True)
    except soundfile.LibsndfileError as error:
        raise click.ClickException(str(error)) from None
    return soxr.resample(samples.mean(axis=1), rate, WHISPER_RATE)


def transcribe(speech, model):
    import transformers

    transformers.logging.set_verbosity_error()
    whisper = transformers.pipeline("automatic-speech-recognition", model=model)
    return whisper(speech, return_timestamps=True, generate_kwargs={"language": "ja", "task": "transcribe"})


@click.command()
@click.argument("wav", type=click.Path(exists=True, dir_okay=False))
@click.option("--model", default="openai/whisper-small", show_default=True, help="A model's name or folder.")
def main(wav, model):
    """Print each turn of WAV as Whisper heard it and as habitstream cleaned it, and then the catchphrases."""
    result = transcribe(read_speech(wav), model)
    with HabitStream().session() as session:
        for event, update in follow(session, [result], choose_decoder("whisper", turns="pauses")):
            if event.verb == "end_turn":
                click.echo(f"heard: {update.raw}\nclean: {update.text}\n")
        click.echo(f"catchphrases: {'、'.join(habit.phrase for habit in session.catchphrases()) or 'none'}")


if __name__ == "__main__":
    main()
