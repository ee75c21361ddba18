"""Bytes become the text that was saved, or are refused."""

import pytest

from icmref.formats.files import decode
from icmref.support.errors import InputError

LATIN = [
    "7",
    "3,1",
    "65,35",
    "15331,14000,80046,34479",
    "€500\n€300",
    "1\xa0500 £",
    "1500 José",
    "player;chips\nMüller;1.500\nSøren;900\nO’Neil;40\n",
    # These open as a picture, a font, a program and a song do.
    "BMW 4500\nZoë 300",
    "OTTO 4500\nAda 300",
    "MZ 4500\nAda 300",
    "ID3 4500\nAda 300",
    # These would mean something else in UTF-7 and HZ, or in the encoding that is declared.
    "+AGE- 5\n~{<:~} 6",
    '<?xml version="1.0" encoding="windows-1252"?><name>Zoë</name>',
]
OTHER_SCRIPTS = ["Иван 5500", "王小明,900\nさくら,400", "😀 77\nAda 23"]
UNMARKED = ["utf-8", "utf-16-le", "utf-16-be"]
MARKED = [*UNMARKED, "utf-32-le", "utf-32-be"]


@pytest.mark.parametrize("text", LATIN + OTHER_SCRIPTS)
def test_unicode_is_read_with_or_without_its_mark(text):
    for encoding in UNMARKED:
        assert decode(text.encode(encoding)) == text, encoding
    for encoding in MARKED:
        assert decode(f"\ufeff{text}".encode(encoding)) == text, encoding


@pytest.mark.parametrize("text", LATIN)
def test_windows_1252_is_read(text):
    assert decode(text.encode("cp1252")) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_be_the_last_character_of_a_long_file(encoding):
    text = "1000 Ada\n" * 100_000 + "900 José"
    assert decode(text.encode(encoding)) == text


def test_line_ends_become_newlines_and_the_end_mark_of_dos_is_dropped():
    assert decode(b"1\r\n2\r3\n\x1a") == "1\n2\n3\n"


@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf", b"\xff\xfe"])
def test_an_empty_file_is_empty_text(data):
    assert decode(data) == ""


@pytest.mark.parametrize(
    "data",
    [
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        bytes(range(256)),
        bytes(100),
        b"Ada 1\0\nBob 2\n" * 9,
        b"A\x81 1",
        b"\xff\xfea",
    ],
)
def test_other_bytes_are_refused(data):
    with pytest.raises(InputError, match="not text"):
        decode(data)
