"""Whole studies at a tiny size, through `genderbridge run`."""

import hashlib
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations, product
from pathlib import Path
from random import Random
from zipfile import ZipFile

import pytest
import yaml

from genderbridge.core.items import GENDERS, read_items
from genderbridge.core.settings import Grammar
from genderbridge.corpora import mustc
from genderbridge.gender.speakers import read_spoken
from genderbridge.nmt.demo.grammar import GENDERED_PREDICATES, LANGUAGES, random_clause, sentence
from genderbridge.nmt.demo.synthetic import synthesise
from genderbridge.study.resolve import load_study
from genderbridge.testsets.mustshe import write_test_file
from support import (
    ROOT,
    SMALL_STUDY,
    TINY_MODEL,
    cli,
    pooled,
    read_csv,
    run_workflow,
    write,
    write_geneval,
    write_opus,
)
from typesetting import assert_tables_fit

TEN = ["cs", "de", "en", "es", "fr", "it", "nl", "pt", "ro", "ru"]
SCORE_COLUMNS = (
    "bridge,model,seed,decoding,test_set,direction,category,referent,speaker,pos,metric,value,low,high,n,system,part"
)
SMALL_DISCRIMINATOR = {"discriminator": {"epochs": 1, "width": 8}}
DEMO = SMALL_STUDY | {
    "models": ["B", "B+ADV"],
    "guidance": SMALL_DISCRIMINATOR | {"weights": [2], "validation_sentences": 8},
    "fudge": SMALL_DISCRIMINATOR | {"weights": [0, 2], "epochs": 1},
}


def letters(text):
    return "".join(filter(str.isalnum, text.casefold()))


def sentences_in(paths):
    return {letters(side) for path in paths for line in path.read_text().splitlines() for side in line.split("\t")}


def assert_nothing_leaks(results):
    tested = {
        letters(text)
        for path in results.glob("work/tests/*.jsonl")
        for item in read_items(path)
        for text in (item.source, item.reference, item.wrong_reference, *item.related)
    } - {""}
    for bridge in results.glob("work/text/*"):
        train, valid = (sentences_in(bridge.glob(f"{split}.*.tsv")) for split in ("train", "valid"))
        assert tested and train and valid
        assert not train & tested and not valid & tested and not train & valid
    for path in results.glob("work/speakers/*/*.tsv"):
        assert not {letters(spoken.text) for spoken in read_spoken(path.parent, path.stem)} & tested


def made_up(clauses, language):
    """The grammar's sentence, or for a language that it lacks, the English words with an ending."""
    if language in LANGUAGES:
        return sentence(clauses, language)
    return " ".join(word + language for word in sentence(clauses, "en")[:-1].split()) + "."


def twins(count, seed):
    random = Random(seed)
    for _ in range(count):
        clause = random_clause(random, random.random() < 0.5, "feminine", random.choice(GENDERED_PREDICATES), True)
        yield from ([clause], [clause.swapped()])


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo") / 'l\'été "a_b" & 50% <i>'
    folder.mkdir()
    printed = run_workflow(folder, config=DEMO | {"name": "a_b & 50% <i>"})
    return folder, folder / "results" / "a_b & 50% _i_", printed


def test_the_demo_writes_all_that_it_promises(demo):
    _, results, printed = demo
    scores = read_csv(results / "scores.csv")
    assert ",".join(scores) == SCORE_COLUMNS and set(scores.seed) == {"all", "1"}
    assert set(scores.decoding) == {"zero_shot", "pivot", "zero_shot_guided", "pivot_guided"}
    assert {"chain_coverage", "gap_speaker", "off_target", "changed_neutral"} <= set(scores.metric)
    assert set(scores.query("metric == 'contrastive_accuracy'").decoding) == {"zero_shot", "pivot"}
    asked = set(read_csv(results / "primary.csv").question)
    assert asked >= {"bias", "speaker", "decoding", "guidance", "fudge_gain", "fudge_cost", "tags"}
    assert set(read_csv(results / "probes.csv").metric) >= {"control_accuracy", "delta_cross_language"}
    assert set(read_csv(results / "fudge.csv").system) == {"standard", "tagged"}
    assert set(read_csv(results / "fudge_comparisons.csv").groupby(["question", "lambda", "test_set"]).groups) == {
        (*test, name) for test in (("lambda", 2), ("tag", 0)) for name in ("demo", "general")
    }
    for text in (printed, (results / "report.html").read_text(), (results / "tables" / "table_5_6.tex").read_text()):
        assert "The text is synthetic" in text
    assert_nothing_leaks(results)
    assert_tables_fit(results)


def test_the_filters_counts_add_up(demo):
    counts = read_csv(demo[1] / "statistics.csv").pivot_table("pairs", "pair", "stage")
    assert counts.read.equals(counts.drop(columns=["read", "validation"]).sum(axis=1).rename("read"))


def test_the_commands_agree_with_the_workflow_on_a_moved_model(demo, tmp_path):
    results = demo[1]
    model = shutil.copytree(results / "models/en/B+ADV/1", tmp_path / "moved")
    items = read_items(results / "work/tests/demo.jsonl", ["fr-it"])
    sources = "".join(item.source + "\n" for item in items)
    for decoding, options in {"pivot_guided": ["--via", "en", "--gender", "source"], "zero_shot": []}.items():
        saved = results / "translations/en/B+ADV/1" / decoding / "demo.fr-it.txt"
        assert (
            cli("translate", model, "--from", "fr", "--to", "it", *options, stdin=sources).stdout == saved.read_text()
        )

    write_test_file(tmp_path / "test.tsv", items)
    audit = read_csv(
        write(tmp_path / "a.csv", cli("score", tmp_path / "test.tsv", saved, "--lang", "it", "--csv").stdout)
    )
    scores = read_csv(results / "scores.csv").query(
        "model == 'B+ADV' and decoding == 'zero_shot' and test_set == 'demo'"
    )
    for metric in ("chrf", "coverage", "off_target"):
        assert pooled(audit, metric=metric).item() == pooled(scores, metric=metric, direction="fr-it").item()


def test_translate_keeps_empty_lines_and_refuses_what_it_cannot_do(demo):
    command = ["translate", demo[1] / "models/en/B/1", "--from", "fr"]
    lines = cli(*command, "--to", "it", "--via", "en", stdin="Je suis\u2028seule.\n\nOui\n").stdout.split("\n")
    assert len(lines) == 4 and lines[1] == lines[3] == ""
    foreign = cli(*command, "--to", "ita", stdin="Je suis seule.\nЯ устала.\n😀\nJe suis avec Яна.\n")
    assert [bool(line) for line in foreign.stdout.splitlines()] == [True, False, False, True] and foreign.exit_code == 1
    assert re.findall(r"line (\d).*, so (it|the)", foreign.stderr) == [("2", "it"), ("3", "it"), ("4", "the")]
    assert "no 'ru'" in cli(*command, "--to", "ru").stderr
    assert "not in de" in cli(*command, "--to", "de", "--gender", "feminine").stderr
    assert "line 2: over the limit" in cli(*command, "--to", "it", stdin="a\n" + "a " * 2000).stderr


@pytest.mark.parametrize(
    ("override", "reruns", "spares"),
    [
        ("seeds=[1]", "Nothing to be done", "rule train"),
        ("decoding={beam: 2}", "rule decode", "rule train"),
        ("continuation={adv_weight: 2}", "model=B+ADV", "model=B,"),
        ("seeds=[1,2]", "seed=2", "seed=1"),
        ("models=[B,B+ADV,B+AUX]", "model=B+AUX", "model=B,"),
    ],
)
def test_a_changed_setting_reruns_what_depends_on_it(demo, override, reruns, spares):
    plan = run_workflow(demo[0], "--dry-run", "--config", override)
    assert reruns in plan and spares not in plan


def test_snakemakes_own_report_holds_the_figures_and_tables(demo):
    run_workflow(demo[0], "--report", "snakemake.zip")
    names = {Path(name).name for name in ZipFile(demo[0] / "snakemake.zip").namelist()}
    assert {"accuracy.png", "headline.tex", "summary.txt"} <= names


def test_a_study_records_what_stands_behind_it(demo):
    recorded = read_csv(demo[1] / "provenance.csv")
    assert {"code", "genderbridge", "torch", "sacrebleu"} <= set(recorded.query("kind == 'version'").name)
    assert recorded.query("kind == 'input'").value.str.fullmatch("[0-9a-f]{64}").all()
    commit = recorded.set_index("name").value["commit"]
    assert re.fullmatch("[0-9a-f]{40}( with uncommitted changes)?", commit) or not (ROOT / ".git").exists()
    settings = yaml.safe_load((demo[1] / "settings.yaml").read_text())
    assert settings["model"]["width"] == 16 and settings["decoding"]["beam"] == 4


def test_a_misspelt_setting_starts_no_job(tmp_path):
    printed = run_workflow(tmp_path, "--config", "brigdes=[en]", succeeds=False)
    assert "did you mean bridges" in printed and "Traceback" not in printed and not (tmp_path / "results").exists()


def test_thesis_runs_on_a_made_up_tree_in_ten_languages(tmp_path):
    synthesise(tmp_path / "data", Grammar(talks=10, test_sentences=16))
    for seed, (split, count) in enumerate({"train": 100, "valid": 5, "test": 5}.items()):
        lines = list(twins(count, seed))
        for language in set(TEN) - {"en"}:
            english, translated, segments = mustc.split_paths(tmp_path / "data" / "must-c", language, split)
            write(english, *(made_up(clauses, "en") for clauses in lines))
            write(translated, *(made_up(clauses, language) for clauses in lines))
            write(segments, *(f"- {{wav: ted_{number % 2}.wav}}" for number in range(len(lines))))
    run_workflow(tmp_path, config=TINY_MODEL | {"study": "thesis", "bridges": ["es"], "models": ["R"]})

    results = tmp_path / "results" / "thesis"
    scores = read_csv(results / "scores.csv")
    assert set(scores.query("test_set == 'general'").direction) == {
        "all",
        *load_study({"study": "thesis"}).general.directions,
    }
    assert scores.query("test_set == 'general'").direction.nunique() == 13
    assert read_csv(results / "statistics.csv").pair.nunique() == 9
    assert "published" in (results / "tables" / "table_5_8.tex").read_text()
    assert_nothing_leaks(results)
    assert_tables_fit(results)


def test_ted_runs_on_downloads_and_no_mined_sentence_is_trained_on(tmp_path, server):
    # The corpus and the mined text share every sentence, so only holding out keeps them apart.
    lines = list(twins(150, seed=0))
    for name, languages in {"TED2020": TEN, "Tatoeba": ["en", "fr", "it"]}.items():
        for pair in combinations(languages, 2):
            write_opus(server.folder / name, *pair, [[made_up(clauses, code) for code in pair] for clauses in lines])
    rows = [{code: (made_up(lines[n], code), made_up(lines[n + 1], code)) for code in LANGUAGES} for n in (0, 2, 4)]
    write_geneval(server.folder / "geneval", dict.fromkeys(product(("fr", "it"), ("dev", "test")), rows))
    ted = load_study({"study": "ted"})
    sources = [
        source.model_dump() | {"url": f"{server.url}/{name}"}
        for source, name in zip((ted.corpus, *ted.test_sets), ("TED2020", "Tatoeba", "geneval"), strict=True)
    ]
    sizes = {"general": {"size": 3}, "mining": {"items_per_cell": 4}, "splits": {"validation_pairs": 2}}
    grid = {"study": "ted", "bridges": ["en"], "models": ["B"], "corpus": sources[0], "test_sets": sources[1:]}
    run_workflow(tmp_path, "results/ted/provenance.csv", config=TINY_MODEL | sizes | grid)

    results = tmp_path / "results" / "ted"
    assert set(read_csv(results / "scores.csv").test_set) == {"tatoeba", "mt-geneval", "general"}
    recorded = read_csv(results / "provenance.csv").set_index("name").loc["Tatoeba/fr-it.txt.zip"]
    assert recorded.value == hashlib.sha256((server.folder / "Tatoeba/fr-it.txt.zip").read_bytes()).hexdigest()
    assert recorded.licence.startswith("CC BY 2.0 FR")
    assert_nothing_leaks(results)
    # The grammar, and not the miner, says here what a sentence's other gender is.
    trained = sentences_in(results.glob("work/text/en/train.*.tsv"))
    sources = {item.source for item in read_items(results / "work/tests/tatoeba.jsonl")}
    mined = [n for n, clauses in enumerate(lines) if made_up(clauses, "fr") in sources and clauses[0].about_speaker]
    assert {lines[n][0].gender for n in mined} == set(GENDERS)
    assert not {letters(made_up(lines[n ^ 1], code)) for n in mined for code in ("fr", "it")} & trained
    assert "Nothing to be done" in run_workflow(tmp_path, "results/ted/provenance.csv", "--dry-run")


def test_the_manuals_own_corpus_example_runs_with_the_control(tmp_path):
    write(tmp_path / "mine.yaml", (ROOT / "docs" / "data.md").read_text().split("```yaml")[1].split("```")[0])
    lines = list(twins(100, seed=0))
    for language in ("nl", "pt"):
        for code in ("en", language):
            write(tmp_path / "data" / "mine" / f"en-{language}.{code}", *(made_up(clauses, code) for clauses in lines))
    rows = [f"{made_up(lines[n], 'nl')}\t{made_up(lines[n], 'pt')}\t2{'FM'[n % 2]}\tapt ispt" for n in range(8)]
    write(tmp_path / "data" / "tests" / "nl-pt.tsv", "SRC\tREF\tCATEGORY\tGENDERTERMS", *rows)
    grid = {"study": "mine.yaml", "models": ["B+CONT"], "splits": {"validation_pairs": 5}}
    run_workflow(tmp_path, "results/mine/scores.csv", config=TINY_MODEL | grid)

    scores = read_csv(tmp_path / "results" / "mine" / "scores.csv")
    assert set(scores.model) == {"B+CONT"} and set(scores.direction) == {"all", "nl-pt"}
    assert set(scores.speaker) == {"all"} and "bleu_wrong" not in set(scores.metric)


def test_each_bridge_gets_as_much_of_a_capped_language_as_the_poorest(tmp_path):
    lines = list(twins(100, seed=0))
    for pair in ("en-es", "en-fr", "en-it", "es-fr", "es-it"):
        for code in pair.split("-"):
            write(
                tmp_path / "c" / f"{pair}.{code}", *(made_up(c, code) for c in lines[: 60 if pair == "es-it" else 200])
            )
    write(tmp_path / "t" / "fr-it.tsv", "SRC\tREF\tCATEGORY\tGENDERTERMS", "Une\tUna\t1F\tuna uno")
    study = {"languages": ["en", "es", "fr", "it"], "bridges": ["en", "es"], "directions": ["fr-it"]}
    study |= {"corpus": {"format": "plain", "path": "c"}, "test_sets": [{"name": "t", "format": "tsv", "path": "t"}]}
    write(
        tmp_path / "own.yaml",
        yaml.safe_dump(study | {"splits": {"validation_pairs": 2, "max_pairs": {"it": 90, "fr": 90}}}),
    )
    write(tmp_path / "config.yaml")
    run_workflow(tmp_path, "--configfile", "own.yaml", "--until", "split")
    sizes = {path.name: len(path.read_text().splitlines()) for path in tmp_path.glob("results/own/work/text/*/train.*")}
    assert sizes["train.en-it.tsv"] == sizes["train.es-it.tsv"] <= 60
    assert sizes["train.en-fr.tsv"] == sizes["train.es-fr.tsv"] == 90


def test_a_configfile_that_would_fill_the_memory_is_refused_before_snakemake_reads_it(tmp_path):
    levels = (f"a{n + 1}: &a{n + 1} {{{', '.join(f'k{k}: *a{n}' for k in range(9))}}}" for n in range(6))
    write(tmp_path / "large.yaml", "a0: &a0 {x: 1}", *levels)
    assert run_workflow(tmp_path, "--configfile", "large.yaml", succeeds=False).startswith("Error: large.yaml, line")


def test_two_studies_that_want_one_file_share_its_download(tmp_path, server):
    write(server.folder / "fr-it.tsv", "SRC\tREF\tCATEGORY\tGENDERTERMS", *["Une\tUna\t1F\tuna uno"] * 2000)
    study = {"directions": ["fr-it"], "systems": ["cmd:cat"]}
    study["test_sets"] = [{"name": "own", "format": "tsv", "path": "data", "url": server.url}]
    write(tmp_path / "own.yaml", yaml.safe_dump(study))

    def run(name):
        return run_workflow(tmp_path, f"results/{name}/scores.csv", "--config", "study=own.yaml", f"name={name}")

    with ThreadPoolExecutor() as pool:
        list(pool.map(run, "ab"))
    assert len(server.requests) == 1 and (tmp_path / "data" / "fr-it.tsv").exists()


def test_a_failed_jobs_cause_is_repeated_at_the_end(tmp_path):
    write(tmp_path / "own" / "fr-it.tsv", "SRC\tREF\tCATEGORY\tGENDERTERMS", "Une\tUna\t1F\tuna uno")
    write(tmp_path / "own.yaml", "directions: [fr-it]", "test_sets: [own]", "systems: [cmd:false]")
    printed = run_workflow(tmp_path, "--config", "study=own.yaml", succeeds=False)
    assert any("stopped at line 1: it exited with status 1" in line for line in printed.splitlines()[-7:])
