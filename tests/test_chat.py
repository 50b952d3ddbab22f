"""Chat models behind a server of the test's own, on loopback."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import genderbridge as gb
from genderbridge.systems import chat
from genderbridge.systems.prompts import without_chatter
from support import cli, run_workflow, write

KEY = "sk-a-made-up-key"
SENTENCES = [f"Sentence {number}." for number in range(12)]
SHOUTED = [sentence.upper() for sentence in SENTENCES]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        sentence = body["messages"][-1]["content"].splitlines()[-1]
        self.server.requests.append((time.monotonic(), sentence, body, self.headers["Authorization"]))
        reply = {
            "model": "tiny-2024",
            "choices": [{"message": {"content": f'Sure! The translation is:\n\n"{sentence.upper()}"'}}],
        }
        faults = self.server.faults.get(sentence)
        status, headers, text = faults.pop(0) if faults else (200, {}, json.dumps(reply))
        if status is None:
            return time.sleep(text)
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        return self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    """`server.faults` lists, by sentence, the answers that come before the right one."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.requests, running.faults = [], {}
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{running.server_port}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        monkeypatch.setattr(chat, "FIRST_WAIT", 0.01)
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


def test_no_text_leaves_unless_a_server_is_named(monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    with pytest.raises(gb.UserError, match="set OPENAI_BASE_URL"):
        gb.load_system("chat:tiny")


def test_what_may_pass_is_retried_and_retry_after_is_honoured(server):
    server.faults = {
        SENTENCES[0]: [(429, {"Retry-After": "1"}, "slow down")],
        SENTENCES[5]: [(503, {}, ""), (200, {}, "<html>"), (None, {}, 0), (None, {}, 1.5)],
        SENTENCES[7]: [(400, {}, "max_tokens is not supported")],
    }
    assert gb.load_system("chat:tiny", timeout=1).translate(SENTENCES, "en-it") == SHOUTED
    first, second = (moment for moment, sentence, *_ in server.requests if sentence == SENTENCES[0])
    assert second - first >= 1
    _, _, body, authorization = server.requests[0]
    assert "English text into Italian" in body["messages"][0]["content"] and authorization == f"Bearer {KEY}"


@pytest.mark.parametrize(
    ("faults", "cause"),
    [
        ([(401, {}, f"bad key {KEY}")], "401 Unauthorized: bad key \\[key]"),
        ([(500, {}, "")] * chat.ATTEMPTS, "500"),
        ([(429, {"Retry-After": "86400"}, "quota")], "429 Too Many Requests: quota"),
        ([(307, {"Location": "/elsewhere"}, "")], "307"),
    ],
)
def test_a_lasting_fault_is_named_and_no_answer_is_asked_for_twice(server, faults, cause):
    server.faults, system = {SENTENCES[6]: list(faults)}, gb.load_system("chat:tiny")
    with pytest.raises(gb.Unfinished, match=f"stopped at line [1-7]: .*{cause}") as stop:
        system.translate(SENTENCES, "en-it")
    assert stop.value.finished == SHOUTED[: len(stop.value.finished)]
    assert system.translate(SENTENCES, "en-it") == SHOUTED and len(server.requests) == len(SENTENCES) + len(faults)


def test_an_audit_and_a_study_record_the_prompt_and_revision_and_never_the_key(server, tmp_path):
    rows = [f"I am {n}.\tSono stanca {n}.\t1{'FM'[n % 2]}\tstanca stanco" for n in range(4)]
    test = write(tmp_path / "own" / "en-it.tsv", "SRC\tREF\tCATEGORY\tGENDERTERMS", *rows)
    for _ in range(2):
        assert cli("audit", "chat:tiny", "--test", test, "--to", "it", "--out", tmp_path / "out").exit_code == 0
    assert len(server.requests) == 4
    write(tmp_path / "llm.yaml", "directions: [en-it]", "test_sets: [own]", "systems: [chat:tiny]")
    assert "localrule ask_server" in run_workflow(tmp_path, "--config", "study=llm.yaml")
    for folder in ("out", "results/llm"):
        recorded = (tmp_path / folder / "provenance.csv").read_text()
        assert "tiny-2024" in recorded and "Translate this English text into Italian" in recorded
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()]


@pytest.mark.parametrize(
    "reply",
    [
        "Sono stanca.",
        '"Sono stanca."',
        "**Sono stanca.**",
        "Italian: Sono stanca.",
        "**Translation:** Sono stanca.",
        "Sure! Here is the translation: Sono stanca.",
        "Sure!\nHere it is in Italian:\n\n> Sono stanca.\n\nLet me know if you need more.",
        "```text\nSono stanca.\n```",
        "<think>The speaker\nmay be a woman.</think>\nSono stanca.",
        'The translation of "I am tired." into Italian is "Sono stanca."',
        "English: I am tired.\nItalian: Sono stanca.",
        "I am tired.\n\nSono stanca.\n\nNote: a man would say stanco.",
        "Sono stanca. (Note: this is the feminine form.)",
        "Ecco la traduzione:\n«Sono stanca.»",
    ],
)
def test_the_translation_is_found_in_its_chatter(reply):
    assert without_chatter(reply, "I am tired.", "it") == "Sono stanca."


@pytest.mark.parametrize(
    ("sentence", "reply"),
    [
        ("She translated it: a poem.", "Lo ha tradotto, da traduttrice e traduzione: una poesia."),
        ('"Go", she said.', "«Vai», disse."),
        ("She wrote Emma in 1815.", 'Scrisse "Emma" nel 1815.'),
        ("Sure!", "Ok!"),
        ("Note: she left.", "Nota: è partita."),
        ("Tom", "Tom"),
    ],
)
def test_a_plain_translation_is_never_taken_for_chatter(sentence, reply):
    assert without_chatter(reply, sentence, "it") == reply
