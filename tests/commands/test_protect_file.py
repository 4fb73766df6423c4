import pytest

from tests.commands.conftest import REPAIR, rows, run

OTHER = "予約を、予約をしたいです"


@pytest.fixture
def words(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "words.txt").write_bytes(text.encode(encoding))
        return "--protect-file", tmp_path / "words.txt"

    return write


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("かしこ", "utf-8"),
        ("\n　かしこ \r\n\r\n", "utf-8-sig"),
        ('商品名,,\r\n"1,000円券",,\r\n"かしこ",,\r\n,,\r\n', "cp932"),
        ("ロキソニン\t\rかしこ\t\r", "utf-16"),
        ("納豆\nかしこ\n", "euc-jp"),
        ("ﾛｷｿﾆﾝ\nｶｼｺ\n", "cp932"),
    ],
)
def test_words_are_read_as_people_save_them(words, text, encoding):
    assert run("clean", *words(text, encoding), input=REPAIR).stdout == REPAIR


@pytest.mark.parametrize(
    ("text", "encoding"), [("納豆\n通販\n", "euc-jp"), ("ｶﾅﾀﾞ\r\n", "cp932"), ("ﾊﾞﾀｰ", "euc-jp"), ("率\n", "euc-jp")]
)
def test_words_that_read_two_ways_are_refused_with_a_remedy(words, text, encoding):
    message = run("clean", *words(text, encoding), input=REPAIR, status=1).output
    assert "encoding" in message
    assert message.endswith("Save the file as UTF-8.\n")


def test_thousands_of_words_join_those_on_the_command_line(words):
    option = words("".join(f"商品{number}号\n" for number in range(3_000)) + "かしこ\n")
    log = f"{REPAIR}\n{OTHER}\n"
    assert [row["text"] for row in rows("replay", *option, input=log)] == [REPAIR, "予約をしたいです"]
    assert run("clean", *option, "--protect", "予約", input=log).stdout == log


def test_an_empty_file_is_refused(words):
    assert "words.txt holds no word" in run("clean", *words("\n"), input=REPAIR, status=1).output


@pytest.mark.parametrize("line", ["かしこ、予約", "かしこ,予約", "かしこ\t予約", '"かしこ","予約"', "あい" * 50])
def test_a_line_that_is_not_one_word_is_named(words, line):
    option = words(f"ロキソニン\n\n{line}\n")
    assert run("clean", *option, input=REPAIR, status=1).output.startswith(f"Error: {option[1]}, line 3: ")
