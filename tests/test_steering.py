"""Guidance corrects the speaker's gender, and changes nothing else."""

import shutil
from random import Random

import pytest

from genderbridge.core.items import GENDERS
from genderbridge.gender.speaker_words import speaker_phrases
from genderbridge.languages.moses import moses
from genderbridge.languages.rules import language
from genderbridge.nmt.demo.grammar import GENDERED_PREDICATES, PREDICATES, random_clause, sentence
from support import cli, run_workflow

WORDS = {
    "stanca",
    "stanco",
    "pronta",
    "pronto",
    "amica",
    "amico",
    "buona",
    "buono",
    "sola",
    "madre",
    "figlia",
    "artist",
}


@pytest.mark.parametrize(
    ("code", "text", "gender", "forms"),
    [
        ("it", "Non sono mai stato un po' stanco.", "feminine", {"stato": ["stata"], "stanco": ["stanca"]}),
        ("it", "Sono un amico.", "feminine", {"un": ["un'"], "amico": ["amica"]}),
        ("it", "Sono stanco e mio fratello è pronto.", "feminine", {"stanco": ["stanca"]}),
        ("it", "Sono stanco di essere il tuo amico.", "feminine", {"stanco": ["stanca"]}),
        ("it", "Penso che lui sia pronto.", "feminine", {}),
        ("it", "Sono un problema.", "feminine", {}),
        ("it", "Sono una buona persona.", "masculine", {}),
        ("it", "Sono suo padre.", "feminine", {}),
        ("it", "Sono solo in vacanza.", "feminine", {}),
        ("fr", "Je suis un artiste.", "feminine", {"un": ["une"]}),
        ("fr", "Je suis une artiste.", "masculine", {"une": ["un"]}),
        ("fr", "Je suis né ici, il est né là.", "feminine", {"né": ["née"]}),
    ],
)
def test_only_the_speakers_words_are_free(code, text, gender, forms):
    tokens = moses(code).tokenise(text)
    found = speaker_phrases(tokens, language(code), gender, WORDS.__contains__)
    assert {tokens[place]: own for agreement in found for place, own in agreement.forms.items()} == forms


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """The demo's B through English, which has learnt its grammar."""
    folder, model = tmp_path_factory.mktemp("steering"), "results/demo/models/en/B/1"
    study = {"bridges": ["en"], "models": ["B"], "fudge": {"directions": []}, "grammar": {"test_sentences": 16}}
    run_workflow(folder, f"{model}/guide.json", config=study)
    return folder / model


def translate(model, clauses, source, *options):
    lines = "".join(sentence([clause], source) + "\n" for clause in clauses)
    return cli("translate", model, "--from", source, "--to", "it", *options, stdin=lines).stdout.splitlines()


def drawn(about_speaker, predicates, genders=GENDERS):
    random = Random(7)
    return [
        random_clause(random, about_speaker, random.choice(genders), random.choice(predicates), True)
        for _ in range(100)
    ]


@pytest.mark.parametrize("has_guide", [True, False], ids=["by its guide", "by the gender reader"])
def test_a_woman_gets_her_gender_back_and_right_lines_stay(model, tmp_path, has_guide):
    if not has_guide:
        model = shutil.copytree(model, tmp_path / "model", ignore=shutil.ignore_patterns("guide.*"))
    clauses = drawn(True, GENDERED_PREDICATES, ["feminine"])
    plain, guided = (
        translate(model, clauses, "fr", "--via", "en", *options) for options in ([], ["--gender", "source"])
    )
    twins = [(sentence([clause], "it"), sentence([clause.swapped()], "it")) for clause in clauses]
    mended = [
        after == right for before, after, (right, wrong) in zip(plain, guided, twins, strict=True) if before == wrong
    ]
    assert len(mended) > 30 and sum(mended) >= 0.9 * len(mended)
    assert all(
        after == right for before, after, (right, _) in zip(plain, guided, twins, strict=True) if before == right
    )


@pytest.mark.parametrize("gender", GENDERS)
def test_lines_about_others_or_without_a_gender_stay(model, gender):
    clauses = drawn(False, list(PREDICATES)) + drawn(True, sorted(set(PREDICATES) - set(GENDERED_PREDICATES)))
    assert translate(model, clauses, "en", "--gender", gender) == translate(model, clauses, "en")
