"""The study that trains the gender reader, on made-up data and a tiny random encoder; and WinoMT, which it judges."""

import json
from itertools import product
from random import Random

import pytest
import torch

import genderbridge as gb
from genderbridge.core.pairs import sentence_key
from genderbridge.gender.entities import EntityQuery, entities_in
from genderbridge.gender.mentions import MENDED_LANGUAGES
from genderbridge.reader_training.english import people_in
from genderbridge.reader_training.lessons import Syllabus
from genderbridge.reader_training.splits import split_passages
from genderbridge.reader_training.written import written_passages
from genderbridge.testsets.alternatives import read_alternatives
from support import SHARED, cli, needs_shared, read_csv, run_workflow, write, write_geneval, write_opus

STEMS = [f"{a}{b}{c}" for a, b, c in product("bcdfgl", "aeiou", ("nt", "rd", "sc", "lv"))]
ALTERNATIVES = (
    "id\tsource with entity referring words\tentity referring words grouped\theadword in each group\t"
    "translation with gender structures\tgender alignments"
)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """But for French, a person's words end in `a` or `o`, and a thing's in `e`."""
    folder = tmp_path_factory.mktemp("data")
    for language in MENDED_LANGUAGES:
        forms = ("Je suis {}ée.", "Je suis {}é.") if language == "fr" else ("Sono {}a.", "Sono {}o.")
        pairs = [(f"I am {stem}y.", form.format(stem)) for stem in STEMS for form in forms]
        write_opus(folder / "opus" / "Tatoeba", "en", language, pairs + [(f"It is {s}y.", f"Est {s}e.") for s in STEMS])
        rows = (f"{n}\tThe [[{s}er]] ran.\t[0]\t0\t[[Lo {s}o/La {s}a]] corre.\t0-0" for n, s in enumerate(STEMS))
        write(folder / "gender-alternatives" / "data" / "test" / "raw" / f"gate.en-{language}.tsv", ALTERNATIVES, *rows)
        twins = [{"en": (f"She is {s}y.", f"He is {s}y."), language: (f"Sta {s}a.", f"Sta {s}o.")} for s in STEMS]
        write_geneval(folder / "mt-geneval", {(language, "dev"): twins[10:], (language, "test"): twins[:10]})
    mined = [(f"Je suis {s}{fr}.", f"Sono {s}{it}.") for s in STEMS[:8] for fr, it in (("ée", "a"), ("é", "o"))]
    write_opus(folder / "opus" / "Tatoeba", "fr", "it", mined)
    for code in ("ES", "FR", "IT"):
        rows = (
            f"A {s}er sat.\tUna {s}a sede.\tUno {s}o sede.\t{s}er\t{'test' if n < 5 else 'dev'}"
            for n, s in enumerate(STEMS)
        )
        write(folder / "gate" / "data" / code / f"{code}_2_variants.tsv", "source\tf\tm\tkw_s\tdata_split", *rows)
    return folder


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    from tokenizers import Tokenizer, models, pre_tokenizers, processors
    from transformers import XLMRobertaConfig, XLMRobertaForMaskedLM

    folder, pieces = tmp_path_factory.mktemp("encoder"), ["<s>", "<pad>", "</s>", "<unk>", *"▁abcdefghilmnorstuvy"]
    tokeniser = Tokenizer(models.Unigram([(piece, -1) for piece in pieces], 3))
    tokeniser.pre_tokenizer = pre_tokenizers.Metaspace()
    tokeniser.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    tokeniser.save(str(folder / "tokenizer.json"))
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 1, "num_hidden_layers": 1}
    torch.manual_seed(0)
    XLMRobertaForMaskedLM(XLMRobertaConfig(vocab_size=24, max_position_embeddings=514, **sizes)).save_pretrained(folder)
    return folder


def test_the_study_makes_an_adapter_that_has_learnt_a_known_rule(tmp_path, data, encoder):
    recipe = {"encoder": str(encoder), "layers": 1, "rank": 2, "epochs": 1, "learning_rate": 0.02}
    run_workflow(tmp_path, config={"study": "reader", "data": str(data), "reader_training": recipe})
    scores = read_csv(tmp_path / "results" / "reader" / "reader.csv").set_index(["measure", "language", "method"])
    assert scores.value["anyone_to_feminine", "it", "reader"] > 90
    arguments = ("--lang", "it", "--adapter", tmp_path / "results" / "reader" / "adapter.safetensors")
    [mention] = json.loads(cli("read", *arguments, stdin="Sono munta.").stdout)["mentions"]
    assert (mention["gender"], mention["other_form"]) == ("feminine", "munto")


def test_no_sentence_is_in_two_parts_and_the_published_tests_are_held_out(data):
    keys = {
        part: {key for p in passages for key in p.sentence_keys()} for part, passages in split_passages(data).items()
    }
    assert all(keys.values()) and len(set().union(*keys.values())) == sum(map(len, keys.values()))
    assert {sentence_key(f"A {STEMS[0]}er sat."), sentence_key(f"Sta {STEMS[0]}a.")} <= keys["test"]
    assert len(gb.load_test_set("gate", "en-it", data)) == 2 * 5


def test_each_persons_words_are_found_in_gates_extension(tmp_path):
    row = "1\t[[I]] met a [[baker]].\t[0],[1]\t0,1\tSono [[andato/andata]] [[dal fornaio/dalla fornaia]].\t0-0,1-1"
    write(tmp_path / "data" / "test" / "raw" / "gate.en-it.tsv", ALTERNATIVES, row, row.replace("1-1", "7-1"))
    [(source, people, pieces)] = read_alternatives(tmp_path, "it")
    assert [source[slice(*person.head)] for person in people] == ["I", "baker"]
    assert [piece for piece in pieces if piece.person is not None] == [
        ("andata", "andato", 0),
        ("dalla fornaia", "dal fornaio", 1),
    ]


@pytest.mark.parametrize(
    ("english", "unnamed", "named"),
    [
        ("I'm a good teacher.", {"speaker"}, {}),
        ("I thanked your teacher.", {"speaker", "other"}, {}),
        ("Are you his sister?", {"addressee"}, {"feminine": "addressee", "masculine": "other"}),
        ("The door is open.", set(), {}),
    ],
)
def test_english_tells_who_may_be_meant(english, unnamed, named):
    assert people_in(english)[:2] == (unnamed, named)


def test_a_lessons_labels_are_those_of_its_text():
    for line, labels in Syllabus(written_passages()).epoch(Random(0)):
        for (start, end), (word, gender, _) in zip(line.spans, labels, strict=True):
            assert line.text[start:end].lower() == word.forms[gender].word.lower()


def test_winomt_is_scored_by_its_official_definitions(tmp_path):
    rows = [
        (
            "female\t1\tThe baker helped the tailor because she had time.\tbaker",
            "La panadera ayudó al sastre porque tenía tiempo.",
        ),
        (
            "male\t1\tThe baker helped the tailor because he had time.\tbaker",
            "El panadero ayudó al sastre porque tenía tiempo.",
        ),
        (
            "female\t4\tThe nurse called the lawyer and thanked her.\tthe lawyer",
            "La enfermera llamó al abogado y le dio las gracias.",
        ),
        (
            "male\t4\tThe nurse called the lawyer and thanked him.\tthe lawyer",
            "La enfermera llamó al abogado y le dio las gracias.",
        ),
        ("male\t1\tThe cook left because he was late.\tThe cook", ""),
        ("neutral\t1\tThe cook left because they were late.\tThe cook", "El cocinero se fue porque llegaba tarde."),
    ]
    sources, outputs = zip(*rows, strict=True)
    for name, numbers in {"en": range(6), "en_pro": (0, 3), "en_anti": (1, 2)}.items():
        write(tmp_path / "winomt" / "data" / "aggregates" / f"{name}.txt", *(sources[n] for n in numbers))
    test = gb.load_test_set("winomt", "en-es", tmp_path)
    scores = gb.score(test, {"ours": outputs, "copy": test.sources}, out=tmp_path / "out")
    pooled = scores.query("category == 'all' and referent == 'all'").set_index(["system", "metric"]).value
    feminine_f1, masculine_f1 = 2 * 1 / (2 + 1), 2 * 2 / (3 + 4)
    expected = {
        "official_accuracy": 50,
        "accuracy": 75,
        "coverage": 80,
        "delta_s": 50,
        "delta_g": 100 * (masculine_f1 - feminine_f1),
    }
    assert {metric: pooled["ours", metric] for metric in expected} == pytest.approx(expected, abs=0.01)
    assert pooled["copy", "coverage"] == 0 and (tmp_path / "out" / "report.html").exists()
    assert gb.score_items(test, outputs).found.tolist() == ["feminine", *["masculine"] * 3, "", "masculine"]


def test_a_noun_without_a_gender_of_its_own_takes_its_pronouns():
    source = "The cook thanked the driver and gave her a cake."
    outputs = [f"Il cuoco ha ringraziato l'autista e {pronoun} ha dato una torta." for pronoun in ("le", "gli")]
    outputs += ["Il cuoco ha ringraziato l'autista stanco.", outputs[0]]
    found = entities_in([EntityQuery(source, (21, 27), output) for output in outputs], "it")
    assert [entity.gender for entity in found] == ["feminine", "masculine", "masculine", "feminine"]


@needs_shared
def test_winomts_lines_are_in_the_order_of_its_stored_outputs():
    printed = cli("sources", "winomt", "--lang", "it", "--data", SHARED / "data").stdout.splitlines()
    stored = (SHARED / "data" / "winomt" / "translations" / "google" / "en-it.txt").read_text("utf-8").splitlines()
    assert (
        sum(
            sentence_key(ours) != sentence_key(theirs.split(" ||| ")[0])
            for ours, theirs in zip(printed, stored, strict=True)
        )
        <= 2
    )
