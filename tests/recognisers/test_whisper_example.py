"""The example around the model, which is too large to download in a test."""

import numpy as np
import pytest
from click.testing import CliRunner

soundfile = pytest.importorskip("soundfile")
pytest.importorskip("soxr")

from demo import whisper_example  # noqa: E402


def test_a_stereo_file_reaches_whisper_as_16_khz_mono_and_its_words_come_out_clean(tmp_path, monkeypatch):
    def transcribe(speech, model):
        assert speech.shape == (16_000,)
        return {"text": "", "chunks": [{"timestamp": (0.0, 1.0), "text": "かしこ、かしこまりました。"}]}

    monkeypatch.setattr(whisper_example, "transcribe", transcribe)
    soundfile.write(tmp_path / "speech.wav", np.zeros((44_100, 2)), 44_100)
    result = CliRunner().invoke(whisper_example.main, [str(tmp_path / "speech.wav")])
    assert "heard: かしこ、かしこまりました。\nclean: かしこまりました。\n" in result.output


def test_a_file_that_is_no_audio_is_named():
    result = CliRunner().invoke(whisper_example.main, [__file__])
    assert result.exit_code == 1 and "test_whisper_example.py" in result.output
