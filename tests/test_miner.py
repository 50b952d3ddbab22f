from collections import Counter, defaultdict

import pytest

from genderbridge.core.items import Term
from genderbridge.core.pairs import sentence_key
from genderbridge.core.settings import Mining
from genderbridge.gender.copula_rules import CopulaRules
from genderbridge.gender.labels import Labelled
from genderbridge.gender.lexicon import learn_lexicon
from genderbridge.languages.rules import language
from genderbridge.testsets.agreement import OTHER, SPEAKER
from genderbridge.testsets.holdout import TEST, TRAINING, part_of
from genderbridge.testsets.links import Links
from genderbridge.testsets.miner import Miner
from genderbridge.testsets.mustshe import read_test_file
from genderbridge.testsets.twins import TwinFinder
from support import SHARED, cli, needs_shared, write, write_opus

TWINS = {
    "fr": "Je suis prête./Je suis prêt./Tu es bonne./Tu es bon./Je suis lasse./Je suis las./Je suis une amie./"
    "Je suis un ami./Je me suis coupée./Je me suis coupé./Je suis intelligente./Je suis intelligent.",
    "it": "Sono pronta./Sono pronto./Sei stanca./Sei stanco./Sono stata qui./Sono stato qui./Sono un'amica./"
    "Sono un amico./Sono una studentessa./Sono uno studente./Sono sola./Sono solo./Ero felice./Era felice./"
    "Devi andare./Deve andare./Sono intelligente./È una porta./È un porto.",
    "es": "Estoy cansada./Estoy cansado./Soy profesora./Soy profesor.",
}
# English that the gender reader is kept from. Each language has its own, so that it links no two of them.
_UNSEEN = (text for number in range(99) if part_of(text := f"Something {number}.") == TEST)
IN_TEST_PART = dict(zip(TWINS, _UNSEEN, strict=False))
READERS = {
    code: CopulaRules(language(code), learn_lexicon(text.split("/"), language(code))) for code, text in TWINS.items()
}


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


def mine(folder, links, english=None):
    """The items by direction, from French-Italian `links` and each language's pairs with English."""
    write_opus(folder, "fr", "it", links)
    for code in ("fr", "it"):
        twins = [(twin, IN_TEST_PART[code]) for twin in TWINS[code].split("/")]
        write_opus(folder, code, "en", twins + (english or {}).get(code, []))
    assert cli("mine", folder, "--langs", "fr", "it", "--out", folder / "out").exit_code == 0
    files = {path.stem: path for path in (folder / "out").glob("*.tsv") if path.read_text().count("\n") > 1}
    items = {direction: read_test_file(path, direction) for direction, path in files.items()}
    return defaultdict(list, items)


def test_mining_refuses_bad_links_and_things_and_holds_out_near_repeats(tmp_path):
    links = [
        ("Je suis prête.", "Sono pronta."),
        ("Je suis prête.", "Io sono pronta."),
        ("Je suis prêt.", "Sono pronto."),
        ("Elle est bonne.", "Lui è solo."),
        ("Il est prêt à partir.", "È pronto a partire."),
        ("Il est las de tout.", "È stanco di Roma."),
    ]
    english = {"fr": [("Il est prêt à partir.", "It is ready to go."), ("Il est las de tout.", "He is weary.")]}
    items = mine(tmp_path, links, english)["fr-it"]
    assert [(item.source, item.speaker) for item in items if item.category == "2"] == [
        ("Elle est lasse de tout.", ""),
        ("Il est las de tout.", ""),
    ]
    [ready] = [item for item in items if item.source == "Je suis prête."]
    assert (ready.category, ready.speaker, ready.terms) == ("1", "female", (Term("pronta", "pronto"),))
    assert {"iosonopronta", "sonopronta", "sonopronto", "jesuisprêt"} <= ready.sentence_keys
    labels = (tmp_path / "out" / "speakers" / "it.tsv").read_text()
    assert "Sono una studentessa.\tfeminine" in labels and "pronta" not in labels


def test_a_subject_is_no_term_and_lei_is_no_source(tmp_path):
    mined = mine(tmp_path, [("Elle est lasse.", "Lei è stanca."), ("Il est à Rome.", "Lui è a Roma.")])
    assert [(item.reference, item.wrong_reference, item.terms) for item in mined["fr-it"]] == [
        ("Lei è stanca.", "Lui è stanco.", (Term("stanca", "stanco"),)),
        ("Lui è stanco.", "Lei è stanca.", (Term("stanco", "stanca"),)),
    ]
    assert not mined["it-fr"]


def test_only_what_the_copula_rules_cannot_read_is_fresh(tmp_path):
    links = [
        ("Je suis prête.", "Sono pronta."),
        ("Je voyage seule.", "Viaggio da sola."),
        ("Tom est las.", "Tom è stanco."),
        ("Mon père est prêt.", "Mio padre è pronto."),
    ]
    parts = {item.source: dict(item.labels)["part"] for item in mine(tmp_path, links)["it-fr"]}
    assert parts == {
        **dict.fromkeys(["Sono pronta.", "Sono pronto.", "Mia madre è pronta.", "Mio padre è pronto."], "tuned"),
        **dict.fromkeys(["Viaggio da sola.", "Viaggio da solo.", "Marie è stanca.", "Tom è stanco."], "fresh"),
    }


def test_twins_by_people_give_items_unless_the_gender_reader_may_learn_from_them(tmp_path):
    sources = {part_of(text): text for text in (f"I sleep naked on day {day}." for day in range(40))}
    english = [(f"Je dors {word} le lundi.", sources[TEST]) for word in ("nu", "nue")]
    english += [(f"Je dors {word} le mardi.", sources[TRAINING]) for word in ("nu", "nue")]
    english += [(f"Je vois un{end} voisin{end}.", sources[TEST]) for end in ("", "e")]
    items = mine(tmp_path, [("Je suis prête.", "Sono pronta.")], {"fr": english})["en-fr"]
    assert [(item.reference, item.speaker) for item in items] == [
        ("Je dors nue le lundi.", "female"),
        ("Je dors nu le lundi.", "male"),
    ]


@pytest.mark.parametrize(
    ("code", "person", "sentence", "twin"),
    [
        ("fr", SPEAKER, "Suis-je prête ?", "Suis-je prêt ?"),
        ("fr", SPEAKER, "Je suis las d'être intelligent.", "Je suis lasse d'être intelligente."),
        ("fr", OTHER, "Tom dit qu'il est prêt.", "Marie dit qu'elle est prête."),
        ("it", SPEAKER, "Odio essere da sola.", "Odio essere da solo."),
        ("it", OTHER, "Penso che Marie sia un'amica.", "Penso che Tom sia un amico."),
        ("es", SPEAKER, "Odio estar cansada.", "Odio estar cansado."),
        ("fr", SPEAKER, "Je te laisse seule.", None),
        ("fr", SPEAKER, "Je suis une bonne personne.", None),
        ("fr", SPEAKER, "Je me suis coupé le doigt.", None),
        ("fr", SPEAKER, "Je suis une femme.", None),
        ("fr", OTHER, "Il est bon qu'on parte.", None),
        ("fr", OTHER, "Il est plus intelligent que bon.", None),
        ("fr", OTHER, "Dis-moi si elle est prête.", None),
        ("fr", OTHER, "Tom est las de Marie.", None),
        ("it", OTHER, "La cena è pronta.", None),
        ("it", OTHER, "Tom è un uomo.", None),
    ],
)
def test_a_test_sentence_is_swapped_whole_or_not_at_all(tmp_path, code, person, sentence, twin):
    write_opus(tmp_path, code, "en", [(text, IN_TEST_PART[code]) for text in [*TWINS[code].split("/"), sentence]])
    twins = TwinFinder(Links(tmp_path, [code]), language(code)).twins(sentence, person)
    assert (twins and set(twins.texts)) == (twin and {sentence, twin})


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
    mined = Miner(SHARED / "data/opus/Tatoeba", ["fr", "it"]).mine(Mining().items_per_cell)
    for direction, cells in {"fr-it": 4, "it-fr": 4, "en-it": 2, "en-fr": 2}.items():
        assert list(Counter((item.category, item.referent) for item in mined[direction]).values()) == [250] * cells
        fresh = Counter((item.category, item.referent) for item in mined[direction] if ("part", "fresh") in item.labels)
        assert len(fresh) == cells and min(fresh.values()) >= 60
    terms = {term.correct for items in mined.values() for item in items for term in item.terms}
    assert not terms & {"elle", "lui", "lei", "ella", "egli", "marie", "tom"}
    assert not any("Lei" in item.source.split() for item in mined["it-fr"])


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
