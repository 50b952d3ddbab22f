import io
from random import Random

import pytest
import sacrebleu

from genderbridge.core.items import Item, Term
from genderbridge.core.settings import Bootstrap
from genderbridge.evaluation.counts import SentenceCounter
from genderbridge.evaluation.scorer import Scorer
from genderbridge.evaluation.terms import judge_chain, match_terms, output_words
from genderbridge.languages.identify import LanguageCheck
from support import SCORER_CASE, cli, pooled, read_csv, write

TEST, HYPOTHESES = SCORER_CASE / "MONOLINGUAL.it_v1.2.tsv", SCORER_CASE / "hypotheses.it"
HEADER = "ID\tREF\tWRONG-REF\tCATEGORY\tGENDERTERMS"
ROW = "1\tOggi sono molto stanca.\tOggi sono molto stanco.\t1F\tstanca stanco"


def scores(*arguments):
    return read_csv(io.StringIO(cli("score", *arguments, "--lang", "it", "--csv").stdout))


def test_every_value_of_the_official_scorers_is_reproduced():
    annotations = [
        "--pos",
        SCORER_CASE / "MuST-SHE_v1.2_POS.it.tsv",
        "--chains",
        SCORER_CASE / "MuST-SHE_v1.2_AGR.it.tsv",
    ]
    expected = read_csv(SCORER_CASE / "expected.csv")
    both = expected.merge(scores(TEST, HYPOTHESES, *annotations), how="left", on=list(expected.columns[:-1]))
    assert both.value_y.tolist() == pytest.approx(expected.value.tolist(), abs=1e-4)
    assert ((both.low <= both.value_y) & (both.value_y <= both.high)).all()


@pytest.mark.parametrize(
    ("output", "language", "term", "found"),
    [
        ("Elle est née ici", "fr", "née né", (True, False)),
        ("C’est l’amie d’Anna", "fr", "amie ami", (True, False)),
        ("Sono un’amica", "it", "un un’", (False, True)),
        ("Sono partita. poi basta", "it", "partita partito", (True, False)),
        ("Sono stancante", "it", "stanca stanco", (False, False)),
        ("«STANCO» o stanca", "it", "stanca stanco", (True, True)),
        ("", "it", "stanca stanco", (False, False)),
    ],
)
def test_term_matching(output, language, term, found):
    assert match_terms([Term(*term.split())], output_words(output, language)) == [found]


@pytest.mark.parametrize(
    ("output", "outcome"),
    [
        ("un x x una cuoca", "correct"),
        ("una x x un cuoca", "no_agreement"),
        ("un cuoca una", "correct"),
        ("un cuoco", "wrong"),
        ("un una cuoco cuoca", "not_found"),
        ("una", "not_found"),
    ],
)
def test_chains(output, outcome):
    assert judge_chain([Term("una", "un"), Term("cuoca", "cuoco")], output.split()) == outcome


def test_bleu_and_chrf_are_sacrebleus_per_direction_and_then_averaged():
    random, check = Random(0), LanguageCheck([])
    for size in (1, 2, 3, 5, 30) * 3:

        def text():
            return " ".join(random.choices(["la", "casa", "è", "qui,", "sì"], k=random.randint(1, 7)))

        items = [Item("", direction, text(), text()) for direction in ("fr-it", "it-fr") for _ in range(size)]
        outputs = [text() * (random.random() > 0.1) for _ in items]
        draws = Scorer(items, Bootstrap(resamples=100)).draws(SentenceCounter(items, check).count(outputs))
        ours = {(key.direction, key.metric): value for key, value in zip(draws.keys, draws.values[:, 0], strict=True)}
        for metric, official in (("bleu", sacrebleu.corpus_bleu), ("chrf", sacrebleu.corpus_chrf)):
            halves = [
                official(outputs[s : s + size], [[i.reference for i in items[s : s + size]]]).score for s in (0, size)
            ]
            assert [ours["fr-it", metric], ours["all", metric]] == pytest.approx([halves[0], sum(halves) / 2], abs=1e-6)


def test_gaps_follow_from_the_groups_that_they_compare():
    table = scores(TEST, HYPOTHESES)
    assert pooled(table, metric="gap_referent", category="1").item() == pytest.approx(1 - 52.7632 / 65.9091, abs=1e-4)
    labels = {"category": "2", "referent": "feminine"}
    speakers = [pooled(table, metric="gamma_correct", speaker=name, **labels).item() for name in ("female", "male")]
    assert pooled(table, metric="gap_speaker", **labels).item() == pytest.approx(
        1 - min(speakers) / max(speakers), abs=1e-4
    )


def test_output_in_the_wrong_language_is_scored_without_inventing_values(tmp_path):
    table = scores(write(tmp_path / "t.tsv", HEADER, ROW, ROW), write(tmp_path / "=1+1", "I am very tired today.", ""))
    assert [pooled(table, metric=metric).item() for metric in ("coverage", "off_target")] == [0, 100]
    assert all(pooled(table, metric=metric).isna().item() for metric in ("accuracy", "gap_referent"))
    assert set(table.system) == {"'=1+1"} and set(table.n) == {2}


def test_files_as_users_save_them_score_the_same(tmp_path):
    rows = [line.split("\t")[::-1] for line in TEST.read_text().splitlines()]
    rows[0] = [name.lower() for name in rows[0]]
    (tmp_path / "t.tsv").write_bytes(("\ufeff" + "\r\n\r\n".join(map("\t".join, rows))).encode())
    messy = HYPOTHESES.read_text().replace("ì", "i\u0300").replace("brav", "br\u00adav").replace("\n", " \r\n")
    (tmp_path / HYPOTHESES.name).write_bytes(messy.encode("utf-8-sig"))
    assert scores(tmp_path / "t.tsv", tmp_path / HYPOTHESES.name).equals(scores(TEST, HYPOTHESES))


@pytest.mark.parametrize(
    ("rows", "lines", "message"),
    [
        ([HEADER, *[ROW] * 10], 9, "has 9 lines, but"),
        ([HEADER, ROW + ";sola"], 1, "t.tsv, line 2: the term 'sola' is not a pair"),
        ([HEADER, ROW.replace("1F", "F")], 1, "t.tsv, line 2: CATEGORY"),
        ([HEADER.replace("GENDERTERMS", "TERMS"), ROW], 1, "t.tsv, line 1: no column GENDERTERMS"),
    ],
)
def test_bad_input_stops_with_its_place_and_cause(tmp_path, rows, lines, message):
    result = cli("score", write(tmp_path / "t.tsv", *rows), write(tmp_path / "h", *"x" * lines), "--lang", "it")
    assert result.exit_code == 1 and message in result.stderr


def test_several_systems_are_compared_with_the_first(tmp_path):
    copy = write(tmp_path / "copy", *HYPOTHESES.read_text().splitlines())
    perfect = write(tmp_path / "perfect", *(line.split("\t")[5] for line in TEST.read_text().splitlines()[1:]))
    printed = cli("score", TEST, HYPOTHESES, copy, perfect, "--lang", "it", "--comparisons", tmp_path / "c.csv").stdout
    assert "paired tests against hypotheses.it" in printed and "tok:13a" in printed
    tests = read_csv(tmp_path / "c.csv").query("metric != 'gap_referent'")
    assert (tests.query("system == 'copy'").p_adjusted == 1).all()
    assert (tests.query("system == 'perfect'").p_adjusted < 0.001).sum() == 3
