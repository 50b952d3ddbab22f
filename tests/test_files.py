import csv
import errno
import gzip
import io
import math
from pathlib import Path
from random import Random

import pytest

from genderbridge.core.documents import read_mapping
from genderbridge.core.errors import UserError
from genderbridge.core.files import atomic
from genderbridge.core.lines import MAX_LINE_LENGTH, clean, read_aligned, read_lines
from genderbridge.core.tables import read_table, write_table
from support import SCORER_CASE, cli, write

SPICY = [*'é,;"\n ', "b"]


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        ("uno\u2028due\ntre\n", ["uno due", "tre"]),
        ("uno\rdue\x85e\x0cfine\ntre", ["uno due e fine", "tre"]),
        ("\ufeffuno\r\n\r\ntre\r\n", ["uno", "", "tre"]),
        ("uno\rdue\r\rtre\r", ["uno", "due", "", "tre"]),
        ("None\nNA\n", ["None", "NA"]),
        ("ne\u0301e stan\u00adca\u200b a\u00a0b\n", ["née stanca a b"]),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_lines_are_cleaned_and_one_character_ends_them(tmp_path, content, lines, encoding):
    content = content if encoding == "utf-8" else "\ufeff" + content
    (tmp_path / "plain").write_bytes(content.encode(encoding))
    (tmp_path / "packed.gz").write_bytes(gzip.compress(content.encode(encoding)))
    assert list(read_lines(tmp_path / "plain")) == list(read_lines(tmp_path / "packed.gz")) == lines


def test_a_joiner_stays_where_it_is_spelling():
    assert clean("می\u200cروم a\u200cb") == "می\u200cروم ab"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("latin", "a\nnée\n".encode("latin-1"), "latin, line 2: not UTF-8"),
        ("half", "a\nb\n".encode("utf-16")[:-1], "half.*UTF-8"),
        ("long", b"a\n" + b"x" * (MAX_LINE_LENGTH + 1), "long, line 2: longer than the limit"),
        ("cut.gz", gzip.compress(b"a\n" * 50, mtime=0)[:-12], "cut.gz, line .*damaged"),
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
    table = write(tmp_path / "t", "\ufeff ref \tId", '"Oui\t1', "\t", '"a ""b"""\t2', "NA\t3")
    rows = [row for _, row in read_table(table, ["ID"])]
    assert rows == [{"REF": '"Oui', "ID": "1"}, {"REF": 'a "b"', "ID": "2"}, {"REF": "", "ID": "3"}]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["A\tB"], "line 1: no column ID"),
        (["ID", "1\t2"], "line 2: 2 cells"),
        (["ID\tid"], "more than one"),
        (["A,ID", '"one,1', "two,2"], "line 2: a quoted cell is not closed"),
        (["My title", "", "A;ID", "x;1", "x;y;2"], "line 5: 3 cells"),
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


def test_any_table_that_a_spreadsheet_saves_is_read_back(tmp_path):
    random, names = Random(0), ["ID", "WRONG-REF", "GENDERTERMS"]
    for _ in range(300):
        rows = [[f"x{''.join(random.choices(SPICY, k=random.randint(0, 5)))}" for _ in names] for _ in range(6)]
        text = io.StringIO()
        quoting = random.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        writer = csv.writer(text, delimiter=random.choice("\t,;"), lineterminator="\r\n", quoting=quoting)
        writer.writerows([*[["A title", "", ""], []][: random.randint(0, 2)], names, *rows])
        saved = text.getvalue().replace("\r\n", random.choice(["\n", "\r\n"]))
        (tmp_path / "t").write_bytes(saved.encode(random.choice(["utf-8", "utf-8-sig", "utf-16"])))
        assert [list(row.values()) for _, row in read_table(tmp_path / "t", names)] == [
            [" ".join(cell.split()) for cell in row] for row in rows
        ]


def test_two_stray_quotes_swallow_no_row(tmp_path):
    table = write(tmp_path / "t", "ID\tREF", '1\t"Oui', '2\tnon"')
    assert [row["REF"] for _, row in read_table(table, ["ID"])] == ['"Oui', 'non"']


def aliases(levels):
    return ["a0: &a0 [x, x]", *(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]" for n in range(levels))]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["training: {epochs: 2}", "seeds: [1]", "training: {warmup: 5}"], "line 3: .*training is there twice"),
        (["a: " + "[" * 2000 + "]" * 2000], "nested more than"),
        (aliases(30), "aliases stand for more than"),
        (["a: &a [*a]"], "holds it"),
        (["a: b: c"], "line 1: not valid YAML"),
    ],
)
def test_faulty_yaml_is_refused_in_one_line(tmp_path, lines, message):
    with pytest.raises(UserError, match=message) as refusal:
        read_mapping(write(tmp_path / "s.yaml", *lines))
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (OSError(errno.ENOSPC, ""), "no space is left for"),
        (OSError(errno.EROFS, ""), "read-only"),
        (OSError(errno.EACCES, ""), "no permission for"),
        (KeyboardInterrupt(), "interrupted"),
    ],
)
def test_what_stops_a_command_is_named_in_one_line(tmp_path, monkeypatch, fault, message):
    def fail(*_):
        raise fault

    monkeypatch.setattr(Path, "replace", fail)
    test, outputs = SCORER_CASE / "MONOLINGUAL.it_v1.2.tsv", SCORER_CASE / "hypotheses.it"
    result = cli("score", test, outputs, "--lang", "it", "--comparisons", tmp_path / "c.csv")
    assert result.exit_code and message in result.stderr and result.stderr.count("\n") == 1
