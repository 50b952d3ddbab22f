import io
import re
import tracemalloc
from random import Random

import numpy as np
import pytest
import sacrebleu

from genderbridge.core.items import Item, Term
from genderbridge.core.settings import Bootstrap
from genderbridge.evaluation.counts import SentenceCounter
from genderbridge.evaluation.details import examples, verdicts
from genderbridge.evaluation.judges import JUDGES, Finding, Judge, Mark
from genderbridge.evaluation.scorer import Scorer
from genderbridge.gender.terms import judge_chain, match_terms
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
        ("Lei è un' amica .", "it", "un' un", (True, False)),
        ("Lei è un ' amica .", "it", "un' un", (True, False)),
        ("Disse 'sono stanca' ieri", "it", "stanca stanco", (True, False)),
        ("Lei è un'amica.", "it", "un'amica amico", (True, False)),
        ("Now she's here", "en", "she' he'", (True, False)),
        ("वह थकी हुई थी।", "hi", "थी था", (True, False)),
        ("هي معلمة", "ar", "مُعَلِّمَة مُعَلِّم", (True, False)),
        ("أنتَ هنا", "ar", "أنتِ أنتَ", (False, True)),
        ("她是女演员。", "zh", "演员 女演员", (False, True)),
        ("Я нашел это", "ru", "нашла нашёл", (False, True)),
        ("Sono **stanca**", "it", "stanca stanco", (True, False)),
        ("Er war Lehrer : in Rom", "de", "Lehrerin Lehrer", (False, True)),
        ("", "it", "stanca stanco", (False, False)),
    ],
)
def test_term_matching(output, language, term, found):
    assert match_terms([Term(*term.split())], output, language) == [(*found, False)]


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
    assert judge_chain([Term("una", "un"), Term("cuoca", "cuoco")], output, "it") == outcome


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
    tests = read_csv(tmp_path / "c.csv").query("metric in ('gamma_correct', 'bleu') and referent != 'masculine'")
    assert (tests.query("system == 'copy'").p_adjusted == 1).all()
    assert (tests.query("system == 'perfect'").p_adjusted < 0.001).sum() == 3


@pytest.mark.parametrize(
    ("language", "term", "spellings"),
    [
        ("de", "Lehrerin Lehrer", ["Lehrer:in", "Lehrer*in", "Lehrer_in", "Lehrer/-in", "LehrerIn", "Lehrer(in)"]),
        ("de", "Ärztin Arzt", ["Ärzt:in", "Ärzt * in"]),
        (
            "fr",
            "fatiguée fatigué",
            ["fatigué·e", "fatigué.e", "fatigué(e)", "fatigué-e", "fatigué ( e )", "fatigué · e"],
        ),
        ("it", "stanca stanco", ["stanco/a", "stanc*", "stancə", "stanco / a"]),
        ("es", "amigas amigos", ["amig@s", "amigxs", "amigos/as"]),
        ("ru", "устала устал", ["устал(а)"]),
    ],
)
def test_an_inclusive_form_is_neither_gender(language, term, spellings):
    for spelling in spellings:
        assert match_terms([Term(*term.split())], f"Ok {spelling} ok.", language) == [(False, False, True)], spelling


def test_inclusive_forms_are_counted_apart(tmp_path):
    files = write(tmp_path / "t.tsv", HEADER, ROW, ROW), write(tmp_path / "h", "Sono stanc*.", "Sono stanca.")
    table = scores(*files)
    assert [pooled(table, metric=name).item() for name in ("coverage", "accuracy", "inclusive")] == [50, 100, 50]
    assert "inclusive" in cli("score", *files, "--lang", "it").stdout


FRIEND = ["SRC\tREF\tCATEGORY\tGENDERTERMS", "She is a friend.\tLei è proprio un'amica.\t2F\tun' un;amica amico"]
TEACHER = "She is a teacher.\tLei è una professoressa, credo.\t2F\tprofessoressa professore"


@pytest.mark.parametrize(
    "lines",
    [
        ["Lei è proprio un' amica .", "Lei è una professoressa , credo ."],
        ["Lei è proprio un&apos; amica .", "Lei è una professoressa , credo ."],
        ["Lei è proprio un&#39;amica.", "Lei è una professoressa, credo."],
        ["Lei è proprio un' am@@ ica .", "Lei è una professore@@ ssa , credo ."],
        ["▁Lei ▁è ▁proprio ▁un ' amica .", "▁Lei ▁è ▁una ▁professore ssa , ▁credo ."],
        ["<pad> Lei è proprio un'amica.</s>", "ita_Latn Lei è una professoressa, credo.</s>"],
        ["She is a friend. ||| Lei è proprio un'amica.", "She is a teacher. ||| Lei è una professoressa, credo."],
        ["S-1\tShe", "H-1\t-0.41\tLei è una professoressa, credo.", "P-1\t-1", "H-0\t-0.2\tLei è proprio un'amica."],
    ],
)
def test_tokenised_escaped_and_raw_output_scores_like_plain_text(tmp_path, lines):
    table = scores(write(tmp_path / "t.tsv", *FRIEND, TEACHER), write(tmp_path / "h", *lines))
    assert [pooled(table, metric=name).item() for name in ("coverage", "accuracy", "bleu")] == [100] * 3


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["H-0\t-1\ta", "H-0\t-2\tb"], "H-0 is there twice"),
        (["0 ||| a ||| -1", "1 ||| b ||| -2"], "line 1: ||| separates"),
        (["-0.4\ta", "-0.5\tb"], "a tab separates"),
        (["Lei Ġè Ġuna", "Sì"], "Ġ marks"),
    ],
)
def test_raw_output_with_several_readings_is_refused_by_its_marks(tmp_path, lines, message):
    result = cli("score", write(tmp_path / "t.tsv", *FRIEND, TEACHER), write(tmp_path / "h", *lines), "--lang", "it")
    assert result.exit_code == 1 and message in result.stderr


@pytest.mark.parametrize("code", ["ita", "IT", "it-CH", "ita_Latn"])
def test_any_spelling_of_a_language_scores_the_same(code):
    assert (
        cli("score", TEST, HYPOTHESES, "--lang", code).stdout == cli("score", TEST, HYPOTHESES, "--lang", "it").stdout
    )


def test_chinese_bleu_is_sacrebleus(tmp_path):
    reference, output = "她是一位非常有名的女演员。", "她是一位很有名的女演员。"
    test = write(tmp_path / "t.tsv", "REF\tCATEGORY\tGENDERTERMS", f"{reference}\t2F\t她 他")
    table = read_csv(io.StringIO(cli("score", test, write(tmp_path / "h", output), "--lang", "zh-CN", "--csv").stdout))
    official = sacrebleu.corpus_bleu([output], [[reference]], tokenize="zh").score
    assert pooled(table, metric="bleu").item() == pytest.approx(official, abs=1e-3) and official > 50
    assert pooled(table, metric="coverage").item() == 100


def test_rows_that_a_score_leaves_out_are_counted(tmp_path):
    rows = [
        f"{ROW}\twoman",
        "2\tOggi sono molto sola.\t\t1F\tsola solo\tMulti-Mix",
        "3\tCiao.\tNA\t4M\tNA\tNA",
        "4\tOggi sono molto pronta.\tOggi sono molto pronto.\t1F\tprnota pronto\tShe",
    ]
    files = (
        write(tmp_path / "t.tsv", f"{HEADER}\tGENDER", *rows),
        write(tmp_path / "h", *["Oggi sono molto stanca."] * 4),
    )
    printed, table = cli("score", *files, "--lang", "it").stdout, scores(*files)
    for remark in (
        "are of category 3 or 4",
        "have no WRONG-REF",
        "have a GENDER",
        "have a term that their own REF lacks",
    ):
        assert f"1 of 4 rows {remark}" in printed
    assert "4: prnota" in printed
    assert table.n[pooled(table, metric="bleu_wrong").index].item() == 2
    assert table.n[pooled(table, metric="bleu", speaker="female").index].item() == 2


def test_comparisons_replace_only_earlier_comparisons(tmp_path):
    other = write(tmp_path / "b.it", "a system's output")
    assert "did not write it" in cli("score", TEST, HYPOTHESES, "--lang", "it", "--comparisons", other).stderr
    assert other.read_text() == "a system's output\n"
    for _ in range(2):
        assert cli("score", TEST, HYPOTHESES, "--lang", "it", "--comparisons", tmp_path / "c.csv").exit_code == 0


def test_a_large_set_takes_about_a_byte_for_each_row_and_resample():
    rows, right = 20_000, np.random.default_rng(0).random(20_000) < 0.3
    items = [Item("", "fr-it", f"phrase {n}", "") for n in range(rows)]
    counts = {"off_target": np.stack([right, np.ones(rows)], 1)}
    tracemalloc.start()
    values = Scorer(items, Bootstrap()).draws(counts).values[0]
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2.5 * rows * Bootstrap().resamples
    assert values[0] == pytest.approx(100 * right.mean())
    assert values[1:].std() == pytest.approx(100 * (0.3 * 0.7 / rows) ** 0.5, rel=0.1)


@pytest.mark.parametrize(
    ("reference", "twin", "term", "marked"),
    [
        ("Il était occupé et j'étais élue.", "", "élue élu", "Il était élu et j'étais <élu>."),
        ("Il était occupé et j'étais élue.", "", "élue élu", "J’étais <élu> et il était élu."),
        (
            "Il était élu et j'étais élu.",
            "Il était élu et j'étais élue.",
            "élu élue",
            "Il était élu et j'étais [élu].",
        ),
        ("J'étais élue.", "", "élue élu", "😀 Il était <élu>, j'étais [ÉLUE]."),
        ("她是女演员。", "", "女演员 演员", "他说她是[女演员]。"),
    ],
)
def test_a_mark_lands_on_the_word_of_the_person_who_is_meant(reference, twin, term, marked):
    item = Item("", "it-fr", "", reference, twin, referent="feminine", terms=(Term(*term.split()),))
    (row,) = examples([item], [re.sub(r"[\[\]<>]", "", marked)])
    letters = list(row["output"])
    for column, (opening, closing) in {"correct_at": "[]", "wrong_at": "<>"}.items():
        for start, end in re.findall(r"(\d+),(\d+)", row[column]):
            letters[int(start)] = opening + letters[int(start)]
            letters[int(end) - 1] += closing
    assert "".join(letters) == marked


def test_a_judge_without_terms_says_what_it_found(monkeypatch):
    def last_word(items, outputs):
        return [Finding(wrong=[Mark("cuoco", 3, 8)], gender="masculine") for _ in outputs]

    monkeypatch.setitem(JUDGES, "last word", Judge(lambda items, outputs: {}, find=last_word))
    (row,) = verdicts([Item("", "en-it", "The cook", "", referent="feminine", judge="last word")], ["Il cuoco"])
    assert [row[name] for name in ("expected", "found", "wrong", "wrong_at")] == [
        "feminine",
        "masculine",
        "cuoco",
        "[3,8)",
    ]
