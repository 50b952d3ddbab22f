"""The gender reader and mending, with the real encoder and the shipped adapter. No sentence here is from their data."""

import json
import unicodedata
from itertools import count, islice
from random import Random

import pytest
import torch

import genderbridge as gb
from genderbridge.core.pairs import sentence_key
from genderbridge.gender.copula_rules import CopulaRules
from genderbridge.gender.encoder import Encoder
from genderbridge.gender.forms import rewritten, spans_of, spelt_like
from genderbridge.gender.labels import Labelled
from genderbridge.gender.lexicon import Lexicon
from genderbridge.gender.mending import ANYONE, likeliest_mendings, mend_lines
from genderbridge.gender.mentions import Candidate
from genderbridge.gender.pieces import pieces_of
from genderbridge.gender.reader import SHIPPED, load_reader
from genderbridge.gender.speakers import NEUTRAL
from genderbridge.gender.spelling import Spelling
from genderbridge.languages.rules import language as rules_of
from support import cli, write

SPEAKERS = {
    "de": ("Ich bin seit Mai Lehrer in Bremen.", "Ich bin seit Mai Lehrerin in Bremen."),
    "es": ("Después del viaje me quedé agotado.", "Después del viaje me quedé agotada."),
    "fr": ("Hier soir, je suis rentré épuisé du marché.", "Hier soir, je suis rentrée épuisée du marché."),
    "it": ("Ieri sera sono tornato stanco dal mercato.", "Ieri sera sono tornata stanca dal mercato."),
    "pt": ("Depois da viagem, fiquei muito cansado.", "Depois da viagem, fiquei muito cansada."),
    "ru": ("Вчера я вернулся с рынка очень поздно.", "Вчера я вернулась с рынка очень поздно."),
}


def candidate(start, end, shows=1.0, forms=None):
    genders = {"feminine": 0, "masculine": 1}
    return Candidate((start, end), shows, 1, {"speaker": 1}, genders, genders, forms or {"x": 1})


@pytest.mark.parametrize("language", SPEAKERS)
def test_the_speaker_is_read_and_mended_both_ways(language):
    his, hers = SPEAKERS[language]
    assert [reading.speaker for reading in gb.read([his, hers, ""], language)] == ["masculine", "feminine", None]
    assert gb.mend([his, hers], language, "feminine") == [hers, hers]
    assert gb.mend([his, hers], language, "masculine") == [his, his]


def test_each_mention_has_its_person_its_place_and_its_other_form():
    line = "Je suis ravie que tu sois venu, mais ma sœur est absente."
    [printed] = map(json.loads, cli("read", "--lang", "fr", stdin=line).stdout.splitlines())
    found = {m["text"]: (m["person"], m["gender"], m["other_form"]) for m in printed["mentions"]}
    assert printed["speaker"] == "feminine"
    assert all(line[m["start"] : m["end"]] == m["text"] for m in printed["mentions"])
    assert found["ravie"] == ("speaker", "feminine", "ravi")
    assert found["venu"] == ("addressee", "masculine", "venue")
    assert found["sœur"] == ("other", "feminine", "frère")
    assert [m.text for m in gb.read(["She lent the ladder to my uncle."], "en")[0].mentions] == ["She", "uncle"]


@pytest.mark.parametrize(
    ("language", "line"),
    [
        ("it", "Mio fratello è stanco e io guardo il treno fermo."),
        ("fr", "J'ai acheté un manteau vert pour le boulanger."),
        ("fr", "Il a répondu : « Je suis fatigué. »"),
        ("fr", "Je suis fatigué·e depuis mardi."),
        ("es", "Estás cansado, y el coche está roto."),
    ],
)
def test_bystanders_things_quotations_and_inclusive_forms_stay(language, line):
    assert gb.mend([line], language, "feminine") == [line]


def test_a_noun_and_its_determiners_are_about_one_person():
    lines = ["Sono andato dal mio amico.", "Sono il tuo maestro."]
    assert gb.mend(lines, "it", "feminine") == ["Sono andata dal mio amico.", "Sono la tua maestra."]


def test_only_a_contraction_becomes_two_words():
    spelling = Spelling("es", [("a la", "al"), ("española", "español")])
    forms = [list(spelling.weigh(word, "masculine", "", lambda _: 1).forms) for word in ("al", "mongol")]
    assert (forms[0][0], forms[1]) == ("a la", ["mongola"])


def test_anyone_spares_those_whose_gender_is_named():
    lines = ["Mi padre habló ayer con el hijo del rey.", "Mi hermano le vendió la moto al vecino."]
    mended = gb.mend(lines, "es", "feminine", who="anyone")
    assert mended[0].startswith("Mi padre") and mended[1] == "Mi hermano le vendió la moto a la vecina."


def test_each_person_gets_the_gender_that_the_source_shows():
    sources = ["Elle est très fatiguée ce matin.", "Je suis inquiète et tu es malade.", "Il est parti à midi."]
    lines = ["È molto stanco stamattina.", "Sono preoccupato e tu stai male.", "È partito a mezzogiorno."]
    mended = ["È molto stanca stamattina.", "Sono preoccupata e tu stai male.", lines[2]]
    assert gb.mend(lines, "it", sources=sources, source_language="fr") == mended
    sources = ["She is a famous painter.", "She thanked the driver."]
    lines = ["È un pittore famoso.", "Ha ringraziato il conducente."]
    assert gb.mend(lines, "it", sources=sources, source_language="en") == ["È una pittrice famosa.", lines[1]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_other_byte_is_kept(encoding):
    text = "  Sono\tmolto  stanco !\r\n\r\nSONO STANCO.\r\n<b>Sono</b> stanco, vedi https://a.example/stanco"
    result = cli("mend", "--lang", "it", "--gender", "feminine", "--show-changes", stdin=text.encode(encoding))
    assert result.stdout_bytes == text.replace(" stanco", " stanca").replace("STANCO", "STANCA").encode(encoding)
    assert result.stderr.splitlines()[:2] == ["line 1: stanco → stanca", "line 3: STANCO → STANCA"]


def test_decomposed_accents_and_long_lines_are_mended_in_place():
    his, hers = (unicodedata.normalize("NFD", line) for line in SPEAKERS["fr"])
    filler = "Le train part à midi. " * 60
    assert gb.mend([his, filler + his], "fr", "feminine") == [hers, filler + hers]


def test_streams_do_not_wait_for_the_end():
    endless = ("Sono stanco." if number == 1 else "" for number in count())
    assert list(islice(gb.mend_stream(endless, "it", "feminine"), 2))[1] == (
        "Sono stanca.",
        [(5, 11, "stanco", "stanca")],
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("read --lang nl", "does not know 'nl'"),
        ("mend --lang en --gender feminine", "does not know 'en'; it mends de, es"),
        ("mend --lang it --gender source", "needs --source and --from"),
        ("mend --lang it --gender source --source {0} --from pl", "does not know 'pl'"),
        ("mend --lang it --gender source --source {0} --from fr", "line 2 has no source"),
        ("mend --lang it --gender feminine --source {0}", "go with --gender source"),
        ("read --lang it --adapter {0}", "not the adapter of a gender reader"),
    ],
)
def test_what_cannot_be_done_is_refused_before_any_output(tmp_path, arguments, cause):
    result = cli(*arguments.format(write(tmp_path / "source", "Bonjour.")).split(), stdin="Ciao.\nCiao.\n")
    assert result.exit_code and cause in result.stderr and not result.stdout


def test_any_system_takes_a_gender(tmp_path):
    outputs = write(tmp_path / "outputs", "Sono stanco.", "È stanco.")
    translated = cli(
        "translate",
        outputs,
        "--from",
        "fr",
        "--to",
        "it",
        "--gender",
        "source",
        stdin="Je suis fatiguée.\nIl est fatigué.\n",
    )
    assert translated.stdout == "Sono stanca.\nÈ stanco.\n"
    system = gb.load_system("cmd:cat >es> cmd:cat", gender="feminine")
    assert system.translate(["Sono stanco.", "", "Sei stanco."], "fr-it") == ["Sono stanca.", "", "Sei stanco."]


def test_the_reader_labels_speakers_that_the_miners_rules_miss():
    his, hers, other = "Paul m'a invité hier.", "Paul m'a invitée hier.", "Le train est parti."
    rules = CopulaRules(rules_of("fr"), Lexicon({}, set()))

    def labels(uses_reader, held_out=()):
        spoken = Labelled("fr", rules, [hers, other], set(held_out), uses_reader).with_twins_and_neutrals()
        return {sentence: gender for _, gender, sentence, _ in spoken}

    assert labels(True) == {hers: "feminine", his: "masculine", other: NEUTRAL}
    assert hers not in labels(False) | labels(True, [sentence_key(his)])


def test_a_line_in_doubt_stays():
    doubtful = [candidate(n, n + 1, shows=0.55) for n in range(4)]
    assert likeliest_mendings(doubtful[:1], "feminine", ANYONE)[0].changes
    assert not likeliest_mendings(doubtful, "feminine", ANYONE)[0].changes


def test_a_translator_chooses_among_forms_but_cannot_undo_a_sure_change():
    class Wavering:
        def candidates(self, lines, *_):
            return [[candidate(0, 6, forms={"auteure": 0.6, "autrice": 0.4})]]

    def mended(favoured):
        def rescorer(_, texts):
            return [0 if text == favoured else -9 for text in texts]

        return mend_lines(Wavering(), ["auteur"], "fr", "feminine", rescorer=rescorer)

    assert (mended("autrice"), mended("auteur")) == (["autrice"], ["auteure"])


@pytest.mark.parametrize(
    ("line", "place", "form", "expected"),
    [
        ("Un amico", 0, "un'", "Un'amico"),
        ("dell’autore e l’altro", 0, "della", "della autore e l’altro"),
        ("De la part", 0, "du", "Du part"),
        ("AL JEFE", 0, "a la", "A LA JEFE"),
        ("l’eau du puits", 2, "de l'", "l’eau de l’puits"),
    ],
)
def test_a_form_is_written_with_the_lines_capitals_and_apostrophes(line, place, form, expected):
    span = spans_of(line, "fr")[place]
    assert rewritten(line, [(span, spelt_like(line[slice(*span)], form, line))]) == expected


def test_pieces_cover_any_line_and_any_line_can_be_read():
    random = Random(0)
    bits = ["stanco", "Sono", ". ", " ", "'", "«", "»", "İ", "\u200b", "́", "<", "字", "x" * 300, "\t", "de la", "ß"]
    lines = ["".join(random.choices(bits, k=random.randrange(60))) for _ in range(40)]
    assert all("".join(line[slice(*span)] for span, _ in pieces_of(line, None)) == line for line in lines)
    for line, reading in zip(lines, gb.read(lines, "it"), strict=True):
        assert all(line[mention.start : mention.end] == mention.text for mention in reading.mentions)


def test_the_encoder_is_transformers_own_and_the_adapter_is_small():
    from transformers import AutoModel

    folder, ids = load_reader().encoder_folder, torch.tensor([[0, 35378, 8999, 38, 2], [0, 581, 2, 1, 1]])
    with torch.inference_mode():
        theirs = AutoModel.from_pretrained(folder, num_hidden_layers=2).eval()(ids, ids != 1).last_hidden_state
        ours = Encoder(folder, 2, rank=4).eval()(ids)
    torch.testing.assert_close(ours[ids != 1], theirs[ids != 1], atol=1e-4, rtol=1e-4)
    assert SHIPPED.stat().st_size < 10_000_000
