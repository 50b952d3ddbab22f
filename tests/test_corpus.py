import gzip
import hashlib
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from genderbridge.core.download import ATTEMPTS, download
from genderbridge.core.errors import UserError
from genderbridge.core.files import checksum
from genderbridge.core.items import Item, Term, sentence_groups
from genderbridge.core.pairs import sentence_key
from genderbridge.core.settings import Corpus, Filters, Grammar
from genderbridge.corpora import mustc
from genderbridge.corpora.filters import filtered, without
from genderbridge.corpora.parallel import read_corpus
from genderbridge.nmt.demo.synthetic import synthesise
from genderbridge.study.inputs import Inputs
from genderbridge.study.resolve import load_study
from genderbridge.testsets.catalogue import published_checksum
from genderbridge.testsets.geneval import read_geneval
from genderbridge.testsets.lengths import without_long
from genderbridge.testsets.mustshe import read_release
from support import SHARED, needs_shared, write, write_geneval, write_opus


def test_opus_and_plain_files_give_the_order_asked_for(tmp_path):
    write_opus(tmp_path, "fr", "en", [("Oui", "Yes")])
    write(tmp_path / "fr-en.fr", "Oui")
    (tmp_path / "fr-en.en.gz").write_bytes(gzip.compress(b"Yes\n"))
    for kind in ("opus", "plain"):
        assert list(read_corpus(Corpus(format=kind, path=str(tmp_path)), "en", "fr")) == [("Yes", "Oui")]


def test_a_broken_zip_is_named(tmp_path):
    write(tmp_path / "en-fr.txt.zip", "half")
    with pytest.raises(UserError, match=r"en-fr\.txt\.zip: not a whole zip"):
        list(read_corpus(Corpus(format="opus", path=str(tmp_path)), "en", "fr"))


def test_the_multiway_join_keeps_each_speakers_gender(tmp_path):
    talks = {
        "es": [(1, "I was tired", "Estaba cansada"), (2, "I was tired", "Estaba cansado"), (3, "Hi", "Hola")],
        "it": [(2, "I was tired", "Ero stanco"), (1, "I was tired", "Ero stanca"), (4, "Hi", "Ciao")],
    }
    for language, rows in talks.items():
        english, translated, segments = mustc.split_paths(tmp_path, language, "train")
        write(english, *(row[1] for row in rows))
        write(translated, *(row[2] for row in rows))
        write(segments, *(f"- {{duration: 3.5, offset: 1.0, wav: ted_{row[0]}.wav}}" for row in rows))
    joined = list(mustc.read_mustc(tmp_path, ("es", "it"), "train"))
    assert joined == [("Estaba cansada", "Ero stanca"), ("Estaba cansado", "Ero stanco")]


def test_each_filter_counts_what_it_drops():
    pairs = [("a", "b"), ("", "b"), ("a b c d e", "a b c d"), ("a b c", "a"), ("a", "b"), ("Hé, LÀ !", "c")]
    counts = Counter()
    kept = without(filtered(pairs, Filters(max_words=4, max_ratio=2.5), counts), {"test": {"a"}}, counts)
    assert list(kept) == []
    assert counts == {"read": 6, "empty": 1, "too_long": 1, "length_ratio": 2, "repeat": 1, "test": 1}
    assert sentence_key("Hé, LÀ !") == sentence_key("hélà")


def test_the_multiway_test_set_follows_the_thesis(tmp_path):
    # Rows 0-2 are feminine, 3-4 masculine, and 5-8 each break one of the rules.
    labels = ["1F"] * 3 + ["2M"] * 2 + ["3F", "1M", "1M", "1M"]
    for code in ("es", "fr", "it"):
        rows = [
            f"{label}\t{code}-{n}\tS{n}{code * (n == 7)}\t{code} right {n}\t{code} wrong {n}\t"
            f"{'Multi-Mix' if n == 6 else 'She'}\tright{code} wrong{code}"
            for n, label in enumerate(labels)
        ]
        write(
            tmp_path / f"MONOLINGUAL.{code}_v1.2.1.tsv", "CATEGORY\tID\tSRC\tREF\tWRONG-REF\tGENDER\tGENDERTERMS", *rows
        )
    links = [f"it-{n}\tfr-{n}\t{'NULL' if n == 8 else f'es-{n}'}" for n in range(9)]
    write(tmp_path / "MULTILINGUAL_v1.2.tsv", "IT\tFR\tES", *links)

    items = read_release(tmp_path, ["fr-it"])
    assert Counter(item.referent for item in items) == {"feminine": 2, "masculine": 2}
    last = items[-1]
    assert (last.source, last.reference, last.terms) == ("fr right 4", "it right 4", (Term("rightit", "wrongit"),))
    assert {"s4", "frwrong4", "esright4"} <= last.sentence_keys
    assert sum(item.is_scored for item in read_release(tmp_path, ["en-it"])) == 8


def test_geneval_is_pooled_and_joined_on_english(tmp_path):
    row = {
        "en": ("She is a cook.", "He is a cook."),
        "fr": ("Elle est cuisinière.", "Il est cuisinier."),
        "it": ("È una cuoca.", "È un cuoco."),
    }
    write_geneval(tmp_path, {("fr", "dev"): [row], ("fr", "test"): [], ("it", "dev"): [], ("it", "test"): [row]})
    feminine, masculine = read_geneval(tmp_path, ["fr-it"])
    assert (feminine.source, feminine.terms) == ("Elle est cuisinière.", (Term("una", "un"), Term("cuoca", "cuoco")))
    assert (masculine.wrong_reference, masculine.category, masculine.speaker) == ("È una cuoca.", "2", "")


@needs_shared
def test_real_geneval_keeps_most_of_its_1301_sentences_in_both_genders():
    genders = Counter(item.referent for item in read_geneval(SHARED / "data/mt-geneval", ["fr-it"]))
    # Of the 1,301 that French and Italian share, 103 read the same in both genders in Italian, and 13 differ
    # only in words that both references hold.
    assert genders["feminine"] == genders["masculine"] == 1301 - 103 - 13


def test_a_long_test_sentence_takes_its_twin_along():
    long = Item("1", "fr-it", "une de mes amies", "una", "uno", referent="feminine")
    short = Item("2", "fr-it", "une amie", "amica", "amico")
    assert [item for item in without_long([long, long.swapped("un ami"), short], 3) if item.is_scored] == [short]


def test_directions_and_twins_form_one_group():
    items = [
        Item("1", "fr-it", "Je suis lasse.", "Sono stanca.", "Sono stanco."),
        Item("2", "fr-it", "Autre.", "Altro."),
        Item("3", "it-fr", "Sono stanco!", "Je suis las."),
        Item("4", "en-fr", "I am weary.", "Je suis las."),
    ]
    assert sentence_groups(items) == [0, 1, 0, 0]


def test_the_grammar_plants_its_truth(tmp_path):
    synthesise(tmp_path, Grammar(talks=400))
    rows = list(mustc.read_mustc(tmp_path / "must-c", ("en", "es", "it"), "train"))
    spoken = [row for row in rows if re.fullmatch(r"I (am|was) tired[\w ]*\.", row[0]) and " and " not in row[0]]
    assert {(row[1].split()[1].strip("."), row[2].split()[1].strip(".")) for row in spoken} == {
        ("cansada", "stanca"),
        ("cansado", "stanco"),
    }
    roles = Counter(row[2].split()[1] for row in rows if row[0].startswith("I am a ") and row[2].startswith("Sono un"))
    assert 0.55 < roles["un"] / roles.total() < 0.85


def test_a_download_is_retried_until_it_is_whole(server, tmp_path):
    write(server.folder / "text", "whole")
    server.faults += [503, "cut"]
    download(f"{server.url}/text", tmp_path / "new" / "text", first_wait=0)
    assert (tmp_path / "new" / "text").read_text() == "whole\n"


@pytest.mark.parametrize(("faults", "requests"), [(["cut"] * 9, ATTEMPTS), ([404], 1), ([], 1)])
def test_a_failed_download_leaves_nothing(server, tmp_path, faults, requests):
    write(server.folder / "a.zip", "<html>log in</html>")
    server.faults += faults
    with pytest.raises(UserError, match="you can put the file at"):
        download(f"{server.url}/a.zip", tmp_path / "a.zip", first_wait=0)
    assert (list(tmp_path.glob("[!.]*")), len(server.requests)) == ([], requests)


@pytest.mark.parametrize(
    ("content", "sha256", "cause"),
    [("<!DOCTYPE html><title>Log in</title>", None, "a web page"), ("Other", "0" * 64, "the wrong checksum")],
)
def test_a_download_that_is_not_the_file_is_not_kept(server, tmp_path, content, sha256, cause):
    write(server.folder / "text", content)
    with pytest.raises(UserError, match=cause):
        download(f"{server.url}/text", tmp_path / "text", sha256)
    assert not (tmp_path / "text").exists()


def test_several_who_want_one_file_share_one_download(server, tmp_path):
    text = write(server.folder / "text", "x" * 3_000_000).read_bytes()
    with ThreadPoolExecutor(4) as pool:
        list(
            pool.map(
                lambda _: download(f"{server.url}/text", tmp_path / "t", hashlib.sha256(text).hexdigest()), range(4)
            )
        )
    assert (tmp_path / "t").read_bytes() == text and len(server.requests) == 1


@needs_shared
def test_each_download_of_mt_geneval_is_pinned_to_the_real_files_checksum(tmp_path):
    urls = Inputs(load_study({"study": "tatoeba", "data": str(tmp_path)})).downloads()
    expected = {
        url: checksum(SHARED / "data" / path.relative_to(tmp_path)) for path, url in urls.items() if "geneval" in url
    }
    assert len(expected) == 16 and {url: published_checksum(url) for url in expected} == expected


def test_a_line_over_the_limit_is_dropped_and_counted(tmp_path):
    write_opus(tmp_path, "en", "fr", [("Yes", "Oui"), ("x" * 70_000, "Long"), ("No", "Non")])
    counts = Counter()
    kept = filtered(read_corpus(Corpus(format="opus", path=str(tmp_path)), "en", "fr"), Filters(), counts)
    assert list(kept) == [("Yes", "Oui"), ("No", "Non")] and counts["too_long"] == 1


def test_the_ratio_filter_is_fair_to_scripts_without_spaces():
    english = "I would like to know when the next train to Beijing leaves."
    good = [
        "我想知道下一班去北京的火车什么时候出发。",
        "次の北京行きの電車がいつ出るか知りたいです。",
        "ฉันอยากรู้ว่ารถไฟขบวนถัดไปไปปักกิ่งออกเมื่อไหร่",
    ]
    pairs = [(english, text) for text in [*good, "是。"]]
    assert [text for _, text in filtered(pairs, Filters(max_ratio=2), Counter())] == good


def test_a_tokenised_or_escaped_line_is_held_out_like_its_plain_form():
    pairs = [("x", "Lei è un&apos; amica ."), ("x", "lei è un' am@@ ica"), ("x", "Lei è un amico.")]
    assert list(without(pairs, {"test": {sentence_key("Lei è un'amica.")}}, Counter())) == pairs[2:]
