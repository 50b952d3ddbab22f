import csv
import gzip
import math

import pytest

from genderbridge.core.errors import UserError
from genderbridge.core.files import MAX_LINE_BYTES, atomic, clean, read_aligned, read_lines, read_table, write_table
from support import write


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        ("uno\u2028due\ntre\n", ["uno due", "tre"]),
        ("uno\rdue\x85e\x0cfine\ntre", ["uno due e fine", "tre"]),
        ("\ufeffuno\r\n\r\ntre\r\n", ["uno", "", "tre"]),
        ("None\nNA\n", ["None", "NA"]),
        ("ne\u0301e stan\u00adca\u200b a\u00a0b\n", ["née stanca a b"]),
    ],
)
def test_lines_are_cleaned_and_only_lf_ends_one(tmp_path, content, lines):
    (tmp_path / "plain").write_bytes(content.encode())
    (tmp_path / "packed.gz").write_bytes(gzip.compress(content.encode()))
    assert list(read_lines(tmp_path / "plain")) == list(read_lines(tmp_path / "packed.gz")) == lines


def test_a_joiner_stays_where_it_is_spelling():
    assert clean("می\u200cروم a\u200cb") == "می\u200cروم ab"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("latin", "a\nnée\n".encode("latin-1"), "latin, line 2: not UTF-8"),
        ("wide", "a\n".encode("utf-16"), "wide, line 1: not UTF-8"),
        ("long", b"a\n" + b"x" * (MAX_LINE_BYTES + 1), "long, line 2: longer than the limit"),
        ("cut.gz", gzip.compress(b"a\n" * 50)[:-12], "cut.gz, line .*damaged"),
    ],
)
def test_bad_bytes_name_the_file_line_and_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UserError, match=message):
        list(read_lines(tmp_path / name))


def test_sides_of_different_length_give_both_counts(tmp_path):
    with pytest.raises(UserError, match=r"line 10: .*a has 9, .*b has 12"):
        list(read_aligned(write(tmp_path / "a", *"x" * 9), write(tmp_path / "b", *"y" * 12)))


def test_empty_lines_at_the_end_are_no_difference(tmp_path):
    assert list(read_aligned(write(tmp_path / "a", "x", "", ""), write(tmp_path / "b", "y"))) == [("x", "y")]


def test_an_unclosed_quote_swallows_nothing(tmp_path):
    table = write(tmp_path / "t", "\ufeff ref \tId", '"Oui\t1', "\t", '"a ""b"""\t2', "NA")
    rows = [row for _, row in read_table(table, ["ID"])]
    assert rows == [{"REF": '"Oui', "ID": "1"}, {"REF": 'a "b"', "ID": "2"}, {"REF": "NA", "ID": ""}]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["A\tB"], "line 1: no column ID"),
        (["ID", "1\t2"], "line 2: 2 cells"),
        (["ID\tid"], "more than one"),
        (["ID\r1\r2"], "CR alone"),
        ([], "empty"),
    ],
)
def test_a_faulty_table_is_refused(tmp_path, lines, message):
    with pytest.raises(UserError, match=message):
        list(read_table(write(tmp_path / "t", *lines), ["ID"]))


def test_csv_keeps_text_as_text_and_undefined_as_empty(tmp_path):
    write_table(tmp_path / "t.csv", "abc", [{"a": "=1+1", "b": -1.5, "c": math.nan}])
    assert list(csv.reader((tmp_path / "t.csv").read_text().splitlines()))[1] == ["'=1+1", "-1.5", ""]


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = write(tmp_path / "kept", "old")
    with pytest.raises(OSError, match="full"), atomic(path) as target:
        target.write_text("half")
        raise OSError("full")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old\n"]
