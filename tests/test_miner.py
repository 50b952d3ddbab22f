from collections import Counter

import pytest

from genderbridge.core.items import Term
from genderbridge.core.pairs import sentence_key
from genderbridge.gender.labels import Labelled
from genderbridge.gender.lexicon import learn_lexicon
from genderbridge.gender.reading import Reader
from genderbridge.languages.rules import language
from genderbridge.testsets.miner import Miner
from genderbridge.testsets.mustshe import read_test_file
from support import SHARED, cli, needs_shared, write, write_opus

TWINS = {
    "fr": "Je suis prête./Je suis prêt./Tu es bonne./Tu es bon./Je suis lasse./Je suis las./Je suis une amie./"
    "Je suis un ami./Je me suis coupée./Je me suis coupé./Je suis intelligente./Je suis intelligent.",
    "it": "Sono pronta./Sono pronto./Sei stanca./Sei stanco./Sono stata qui./Sono stato qui./Sono un'amica./"
    "Sono un amico./Sono una studentessa./Sono uno studente./Sono sola./Sono solo./Ero felice./Era felice./"
    "Devi andare./Deve andare./Sono intelligente./È una porta./È un porto.",
    "es": "Estoy cansada./Estoy cansado./Soy profesora./Soy profesor.",
}
READERS = {code: Reader(language(code), learn_lexicon(text.split("/"), language(code))) for code, text in TWINS.items()}


def test_only_words_that_agree_with_a_person_are_learned():
    learned = set(READERS["it"].lexicon.forms)
    assert {"pronta", "stanco", "studentessa", "amica"} <= learned
    assert not learned & {"ero", "era", "devi", "deve", "felice", "intelligente", "porta"}


@pytest.mark.parametrize(
    ("code", "sentence", "label", "twin"),
    [
        ("it", "Io non sono mai stata pronta a partire.", "1 feminine", "Io non sono mai stato pronto a partire."),
        ("it", "Sono un amico.", "1 masculine", "Sono un'amica."),
        ("it", "Sono un’amica.", "1 feminine", "Sono un amico."),
        ("it", "Mia sorella è una studentessa.", "2 feminine", "Mio fratello è uno studente."),
        ("fr", "Elle n'est pas très lasse !", "2 feminine", "Il n'est pas très las !"),
        ("fr", "Je suis ton amie.", "1 feminine", "Je suis ton ami."),
        ("es", "No estoy cansado.", "1 masculine", "No estoy cansada."),
        ("es", "Ella es una profesora.", "2 feminine", "Él es un profesor."),
    ],
)
def test_a_sentence_is_read_and_swapped(code, sentence, label, twin):
    reading = READERS[code].read(sentence)
    assert (f"{reading.category} {reading.gender}", reading.twin) == (label, twin)


@pytest.mark.parametrize(
    ("code", "sentence"),
    [
        ("it", "Sei stanca."),
        ("it", "Sono felice."),
        ("it", "Sono solo in vacanza."),
        ("fr", "Le dîner est prêt."),
        ("fr", "Je suis une bonne personne."),
        ("fr", "Je me suis coupé le doigt."),
        ("fr", "Je suis lasse d'être intelligente."),
        ("fr", "Il est prête."),
    ],
)
def test_a_doubtful_sentence_gives_nothing(code, sentence):
    assert READERS[code].read(sentence) is None


def test_a_speaker_label_leaves_the_next_clause_alone():
    reading = READERS["it"].read_speaker("Sì, sono stanco e mio fratello è pronto.")
    assert (reading.gender, reading.twin) == ("masculine", "Sì, sono stanca e mio fratello è pronto.")


def test_mining_refuses_bad_links_and_things_and_holds_out_near_repeats(tmp_path):
    links = [
        ("Je suis prête.", "Sono pronta."),
        ("Je suis prête.", "Io sono pronta."),
        ("Je suis prêt.", "Sono pronto."),
        ("Je suis lasse.", "Sono stanco."),
        ("Je suis las.", "Sono stanca."),
        ("Il est prêt.", "È pronto."),
        ("Elle est prête.", "È pronta."),
        ("Il est las.", "È stanco."),
        ("Elle est lasse.", "Lei è stanca."),
    ]
    english = {"fr": [("Il est prêt.", "It is ready."), ("Il est las.", "He is weary.")], "it": []}
    write_opus(tmp_path, "fr", "it", links)
    for code, extra in english.items():
        write_opus(tmp_path, code, "en", [(twin, "Something.") for twin in TWINS[code].split("/")] + extra)
    assert cli("mine", tmp_path, "--langs", "fr", "it", "--out", tmp_path / "out").exit_code == 0

    items = read_test_file(tmp_path / "out" / "fr-it.tsv", "fr-it")
    assert [(item.source, item.category, item.speaker) for item in items] == [
        ("Je suis prête.", "1", "female"),
        ("Je suis prêt.", "1", "male"),
        ("Elle est lasse.", "2", ""),
        ("Il est las.", "2", ""),
    ]
    assert items[0].terms == (Term("pronta", "pronto"),)
    assert {"iosonopronta", "sonopronta", "sonopronto", "jesuisprêt"} <= items[0].sentence_keys
    labels = (tmp_path / "out" / "speakers" / "it.tsv").read_text()
    assert "Sono una studentessa.\tfeminine" in labels and "pronta" not in labels


def test_a_discriminator_gets_no_test_sentence_and_no_twin_of_one():
    sentences = ["Sono stanca.", "Sono pronta.", "Mia zia è pronta."]
    labelled = Labelled("it", READERS["it"], sentences, {sentence_key("Sono stanco.")})
    assert {(spoken.text, spoken.gender) for spoken in labelled.with_twins_and_neutrals()} == {
        ("Sono pronta.", "feminine"),
        ("Sono pronto.", "masculine"),
        ("Mia zia è pronta.", "neutral"),
    }


@needs_shared
def test_real_tatoeba_fills_every_cell():
    mined = Miner(SHARED / "data/opus/Tatoeba", ["fr", "it"]).mine(110)
    for direction, cells in {"fr-it": 4, "it-fr": 4, "en-it": 2, "en-fr": 2}.items():
        assert list(Counter((item.category, item.referent) for item in mined[direction]).values()) == [110] * cells


def test_mining_nothing_leaves_the_users_files(tmp_path):
    for pair in (("fr", "it"), ("fr", "en"), ("it", "en")):
        write_opus(tmp_path, *pair, [("Bonjour.", "Ciao.")])
    own = write(tmp_path / "out" / "fr-it.tsv", "mine")
    assert "no test item" in cli("mine", tmp_path, "--langs", "fr", "it", "--out", own.parent).stderr
    assert [path.read_text() for path in own.parent.iterdir()] == ["mine\n"]


def test_a_guide_learns_from_a_fair_draw_of_a_large_corpus(monkeypatch):
    monkeypatch.setattr("genderbridge.gender.labels._MOST_PER_LANGUAGE", 40)
    sentences = [f"{start} stanca di {number}." for start in ("Ero", "Sono") for number in range(100)]
    labelled = Labelled("it", READERS["it"], sentences, set()).with_twins_and_neutrals()
    assert len(labelled) == 80 and 20 < sum(spoken.text.startswith("Sono") for spoken in labelled) < 60
