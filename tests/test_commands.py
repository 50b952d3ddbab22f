"""Programs as systems: one that misbehaves shifts no line, and loses none that it finished."""

import shlex
import sys

import pytest

import genderbridge as gb
from support import cli, write

SENTENCES = [f"Sentence {number}." for number in range(200)]
# It notes what it is asked, and acts up at sentence 150 for as long as the file `fault` says how.
PROGRAM = """
import pathlib, sys, time
folder = pathlib.Path(__file__).parent
fault = (folder / "fault").read_text().strip() if (folder / "fault").exists() else ""
with (folder / "asked").open("a") as asked:
    for line in sys.stdin:
        asked.write(line)
        if fault and "150" in line:
            if fault == "once":
                (folder / "fault").unlink()
            if fault in ("dies", "once"):
                sys.exit("out of memory")
            if fault == "hangs":
                time.sleep(60)
            print({"drops": "", "adds": "Sure!\\n" + line}[fault], end="")
            continue
        print(*sys.argv[1:], line.strip().upper(), flush=True)
"""


@pytest.fixture
def command(tmp_path):
    return f"cmd:{shlex.join([sys.executable, '-S', str(write(tmp_path / 'my system.py', PROGRAM))])}"


def asked(folder):
    lines = (folder / "asked").read_text().splitlines()
    (folder / "asked").unlink()
    return lines


def test_sentences_go_in_on_standard_input_alone_and_each_once(tmp_path, command):
    hostile = f"$(touch {tmp_path}/ran); `touch {tmp_path}/ran` {{target}}"
    outputs = gb.load_system(f"{command} {{source}} {{target}}").translate(["a\u2028b", "", hostile, "a b"], "en-ita")
    assert outputs == ["en it A B", "", f"en it {hostile.upper()}", "en it A B"]
    assert asked(tmp_path) == ["a b", hostile] and not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("dies", "status 1: out of memory"),
        ("drops", "printed 0 lines for 1"),
        ("adds", "printed 2 lines for 1"),
        ("hangs", "timed out"),
    ],
)
def test_a_fault_is_named_and_a_rerun_carries_on_from_it(tmp_path, command, fault, cause):
    write(tmp_path / "fault", fault)
    with pytest.raises(gb.Unfinished, match=f"stopped at line 151: .*{cause}") as stop:
        gb.load_system(command, timeout=1.5, answers=tmp_path / "answers").translate(SENTENCES, "en-it")
    assert stop.value.finished == [sentence.upper() for sentence in SENTENCES[:150]]
    (tmp_path / "fault").unlink()
    asked(tmp_path)
    with next(tmp_path.glob("answers/*.jsonl")).open("a") as kept:
        kept.write('["Sentence 150.", "half a li')
    for expected in (SENTENCES[150:], None):
        assert gb.load_system(command, answers=tmp_path / "answers").translate(SENTENCES, "en-it") == [
            s.upper() for s in SENTENCES
        ]
        assert asked(tmp_path) == expected if expected else not (tmp_path / "asked").exists()


def test_a_passing_fault_is_retried(tmp_path, command):
    write(tmp_path / "fault", "once")
    assert gb.load_system(command).translate(SENTENCES, "en-it") == [sentence.upper() for sentence in SENTENCES]


def test_translate_prints_the_finished_lines_before_it_fails(tmp_path, command):
    write(tmp_path / "fault", "drops")
    result = cli("translate", command, "--from", "en", "--to", "it", stdin="\n".join(SENTENCES))
    assert result.exit_code == 1 and result.stdout.splitlines() == [sentence.upper() for sentence in SENTENCES[:150]]


def test_an_edited_script_is_asked_anew(tmp_path, command):
    for change, expected in (("upper", "AB"), ("lower", "ab")):
        write(tmp_path / "my system.py", PROGRAM.replace("upper", change))
        assert gb.load_system(command, answers=tmp_path / "answers").translate(["Ab"], "en-it") == [expected]


def test_any_system_pivots_and_each_leg_may_be_another(tmp_path, command):
    assert gb.load_system(f"{command} {{source}}-{{target}}").translate(["a"], "fr-it", via="es") == ["es-it FR-ES A"]
    own = write(
        tmp_path / "own.py",
        "def translate(sentences, direction):",
        "    return [f'{direction} {s}' for s in sentences]",
    )
    chain = f"{write(tmp_path / 'first.es', 'hola')} >es> {command} >en> py:{own}"
    assert gb.load_system(chain).translate(["salut"], "fr-it") == ["en-it HOLA"]


@pytest.mark.parametrize(
    ("spec", "options", "message"),
    [
        ("cmd:no-such-program", [], "there is no program"),
        ("cmd:cat | cat", [], "no shell runs it"),
        ("cmd:cat 'open", [], "no closing quotation"),
        ("cmd:sh -c 'head -c 200000 /dev/zero; sleep 9'", [], "goes on printing"),
        ("cmd:cat", ["--gender", "feminine", "--to", "nl"], "does not know 'nl'"),
        ("google-t5/t5-small", [], "other systems start with hf:"),
        ("py:absent.py", [], "there is no file"),
    ],
)
def test_a_faulty_spec_is_refused_by_its_cause(spec, options, message):
    result = cli("translate", spec, "--from", "en", "--to", "it", *options, stdin="Hello\n")
    assert result.exit_code == 1 and message in result.stderr


def test_a_closing_empty_line_is_told_from_a_shift():
    assert gb.load_system("cmd:sh -c 'cat; echo'").translate(SENTENCES[:9], "en-it") == SENTENCES[:9]
    with pytest.raises(gb.Unfinished, match="printed 2 lines for 1"):
        gb.load_system("cmd:sh -c 'echo Ready; sed s/.*8.*//'").translate(SENTENCES[:9], "en-it")
