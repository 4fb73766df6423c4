import numpy as np
import pytest

from habitstream import HabitStream, ModelError
from habitstream.files import bundled, replacing
from habitstream.modelfile import read_model, write_model


@pytest.fixture
def model(tmp_path):
    path = tmp_path / "small.hsm"
    write_model(path, "test", 2, {"words": ["はい"]}, {"odd": np.arange(3, dtype=np.int8), "grid": np.eye(4)[:, ::2]})
    return path


def test_what_is_written_is_read(model):
    fields, arrays = read_model(model, "test", 2)
    assert fields == {"words": ["はい"]}
    assert arrays["odd"].tolist() == [0, 1, 2]
    assert (arrays["grid"] == np.eye(4)[:, ::2]).all()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: b"", "truncated"),
        (lambda data: data[:10], "truncated"),
        (lambda data: data[:-1], "truncated"),
        (lambda data: data[:-1] + b"x", "damaged"),
        (lambda data: b'{"text": "a log"}', "not a habitstream model"),
    ],
)
def test_a_spoilt_file_says_so(model, spoil, cause):
    model.write_bytes(spoil(model.read_bytes()))
    with pytest.raises(ModelError, match=cause):
        read_model(model, "test", 2)


def test_a_newer_missing_or_other_file_says_so(model):
    with pytest.raises(ModelError, match="version 2, newer"):
        read_model(model, "test", 1)
    with pytest.raises(ModelError, match="not a population"):
        HabitStream(population=model)
    with pytest.raises(ModelError, match="missing"):
        HabitStream(population=model.with_name("absent.hsm"))


def test_an_interrupted_write_leaves_the_old_file_alone(model):
    before = model.read_bytes()
    with pytest.raises(KeyboardInterrupt), replacing(model) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert model.read_bytes() == before
    assert list(model.parent.iterdir()) == [model]


def test_the_bundled_models_stay_under_25_megabytes():
    assert 0 < sum(path.stat().st_size for path in bundled("models").glob("*.hsm")) < 25e6
