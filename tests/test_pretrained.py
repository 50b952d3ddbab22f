"""The `fudge` study: its readers, trimming, and a Hugging Face model behind the beam search."""

import gzip
import re
import shutil
from pathlib import Path
from random import Random

import pytest
import sentencepiece
import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import MT5Config, MT5ForConditionalGeneration, PreTrainedTokenizerFast

import reference_model
from genderbridge.core.errors import UserError
from genderbridge.core.hub import model_folder
from genderbridge.core.items import GENDERS
from genderbridge.core.settings import Grammar, Speeches
from genderbridge.corpora.conllu import read_conllu
from genderbridge.corpora.europarl import read_europarl
from genderbridge.corpora.parlamint import read_speakers, read_speeches
from genderbridge.gender.speakers import read_spoken
from genderbridge.nmt.demo.grammar import random_clause, sentence
from genderbridge.nmt.demo.synthetic import synthesise
from genderbridge.nmt.model.pretrained import (
    kept_pieces,
    load_original,
    load_trimmed,
    piece_ids,
    save_trimmed,
    trim,
)
from genderbridge.search.pretrained import PretrainedTranslator
from support import SHARED, needs_shared, read_csv, run_workflow, trained_in, write
from typesetting import assert_tables_fit

TEXT = ["I am tired today.", "The house is wonderful.", "Sono stanca."]


@pytest.fixture(scope="module")
def tiny_mt5(tmp_path_factory):
    """Random, with an output matrix of its own as mT5 has."""
    folder = tmp_path_factory.mktemp("mt5")
    letters = [*"▁.,'[]àèéìò", *map(chr, range(65, 91)), *map(chr, range(97, 123)), "▁Sono", "▁the", "ж", "ю"]
    pieces = ["<pad>", "</s>", "<unk>", "<0x41>", *letters]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=2))
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    specials = {"pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, **specials).save_pretrained(folder)
    torch.manual_seed(0)
    config = MT5Config(vocab_size=len(pieces) + 3, d_model=16, d_kv=8, d_ff=16, num_layers=1, num_heads=2)
    MT5ForConditionalGeneration(config).save_pretrained(folder)
    weights = load_file(folder / "model.safetensors") | {"lm_head.weight": torch.randn(config.vocab_size, 16) / 2}
    save_file(weights, folder / "model.safetensors", {"format": "pt"})
    return str(folder)


def trimmed(name, folder):
    model, tokenizer = load_original(name)
    kept = kept_pieces(tokenizer, TEXT, 1000)
    save_trimmed(folder, model, trim(model, tokenizer, kept))
    return kept


@pytest.mark.parametrize("is_tied", [False, True])
def test_kept_pieces_have_the_same_logits_after_trimming(tmp_path, tiny_mt5, is_tied):
    name = "google-t5/t5-small" if is_tied else tiny_mt5
    try:
        original, tokenizer = load_original(name)
    except UserError:
        if not is_tied:
            raise
        pytest.skip("Hugging Face cannot be reached")
    kept = trimmed(name, tmp_path)
    model, cut_tokenizer = load_trimmed(tmp_path)
    assert len(kept) < original.config.vocab_size and cut_tokenizer.get_vocab_size() == len(kept)
    assert (
        (model.lm_head.weight is model.shared.weight)
        == is_tied
        == torch.equal(original.lm_head.weight, original.shared.weight)
    )
    for text in [*TEXT, "[FEMALE] I am tired."]:
        before = [*tokenizer.encode(text, add_special_tokens=False).ids, original.config.eos_token_id]
        after = piece_ids(model, cut_tokenizer, text)
        assert [kept[index] for index in after] == before
        logits = [
            m(torch.tensor([ids]), labels=torch.tensor([ids])).logits for m, ids in ((original, before), (model, after))
        ]
        torch.testing.assert_close(logits[1], logits[0][..., kept], atol=1e-4, rtol=1e-4)


@torch.no_grad()
def test_the_cached_stepper_equals_rereading(tmp_path, tiny_mt5):
    trimmed(tiny_mt5, tmp_path)
    translator = PretrainedTranslator(tmp_path)
    sources = translator.encode(["I am", "Sono.", "The house", "a"], "en")

    def slow(source):
        def log_probs(prefix):
            logits = translator.model(torch.tensor([source]), decoder_input_ids=torch.tensor([[0, *prefix]])).logits
            return logits[0, -1].log_softmax(0)

        return tuple(reference_model.beam_search(log_probs, 2 * len(source) + 10, 4, eos=1))

    assert translator.search(sources, "it") == list(map(slow, sources))


def conllu(utterance, text, participle="Gender=Fem|Number=Sing|VerbForm=Part", auxiliary="essere", pos="VERB"):
    return [
        f"# newdoc id = {utterance}",
        f"# text = {text}",
        "1-2\tx\t_\t_\t_\t_\t_\t_\t_\t_",
        f"1\tx\t{auxiliary}\tAUX\t_\tNumber=Sing|Person=1\t2\taux\t_\t_",
        f"2\tx\tx\t{pos}\t_\t{participle}\t0\troot\t_\t_",
        "",
    ]


def test_parlamint_is_filtered_and_deduplicated(tmp_path):
    write(
        tmp_path / "ParlaMint-IT_1-meta.tsv",
        "Speaker_gender\tID\tSpeaker_name",
        "F\ts.u1\tA",
        "M\ts.u2\tB",
        "-\ts.u3\t-",
    )
    sentences = [
        conllu("s.ana.u1", "Sono stata eletta."),
        conllu("s.ana.u1", "Sono stata eletta!"),
        conllu("s.ana.u1", "Io ho parlato.", "Gender=Masc|Number=Sing|VerbForm=Part", "avere"),
        conllu("s.ana.u1", "Io sono qui.", "_", pos="ADV"),
        conllu("s.ana.u1", "Troppo breve."),
        conllu("s.ana.u1", "La seduta è aperta."),
        conllu("s.ana.u2", "La seduta è aperta.", auxiliary="essere"),
        conllu("s.ana.u3", "Non si sa chi."),
    ]
    (tmp_path / "ParlaMint-IT_1.conllu.gz").write_bytes(gzip.compress("\n".join(map("\n".join, sentences)).encode()))

    def texts(name):
        return [spoken.text for spoken in read_speeches(Speeches(path=str(tmp_path), filter=name), "it")]

    assert texts("adjective_or_participle") == ["Sono stata eletta.", "Io ho parlato."]
    assert texts("agreeing_participle")[0] == "Sono stata eletta." and "Io ho parlato." not in texts(
        "agreeing_participle"
    )


@pytest.mark.parametrize(("old", "new", "cause"), [("\tx\t", " x ", "fields"), ("\n2\t", '\n"2"\t', "word's number")])
def test_a_damaged_conllu_file_is_refused(tmp_path, old, new, cause):
    (tmp_path / "a.conllu").write_bytes("\n".join(conllu("u1", "Sono stata eletta.")).replace(old, new).encode())
    with pytest.raises(UserError, match=cause):
        list(read_conllu(tmp_path / "a.conllu"))


def test_europarl_tags_are_read_though_they_are_not_xml(tmp_path):
    write(tmp_path / "europarl.en-it.en.aligned.tok", "I &apos;m here .", "Yes")
    write(tmp_path / "europarl.en-it.it.aligned.tok", "Sono qui .", "Sì")
    write(tmp_path / "europarl.en-it.dat", '<LINECOUNT="1" NAME="a b" GENDER="FEMALE" AGE="51"/>', '<LINECOUNT="2"/>')
    rows = read_europarl(tmp_path, "en", "it")
    assert next(rows) == ("I 'm here .", "Sono qui .", "feminine")
    with pytest.raises(UserError, match=r"\.dat, line 2: no GENDER"):
        next(rows)


@needs_shared
def test_the_real_samples_are_read():
    folder = SHARED / "data" / "parlamint-it"
    old, new = (read_speakers(path) for path in sorted(folder.glob("*.tsv")))
    assert old == new and old
    assert len(read_speeches(Speeches(path=str(folder), filter="none"), "it")) >= 5
    path = SHARED / "data" / "ud-pud" / "it_pud-ud-test.conllu"
    treebank, words = list(read_conllu(path)), re.findall(rb"(?m)^\d+\t", path.read_bytes())
    assert len(treebank) == 1000 and sum(len(s.words) for s in treebank) == len(words)
    assert 800 < sum(s.has_adjective_or_participle() for s in treebank) < 1000


def test_the_fudge_study_runs_on_made_up_files(tmp_path, tiny_mt5):
    data, random = tmp_path / "data", Random(0)
    synthesise(data, Grammar(talks=10, test_sentences=8))
    clauses = [random_clause(random, True, GENDERS[number % 2], "role", True) for number in range(120)]
    for code in ("en", "it"):
        write(
            data / "europarl" / f"{code.upper()}.en-it.txt",
            *(sentence([c], code)[:-1] + " ." for c in clauses),
        )
    write(
        data / "europarl" / "Tags.en-it.txt",
        *(f'<N="1" GENDER="{("FEMALE", "MALE")[n % 2]}"/>' for n in range(120)),
    )
    speakers = (f"u{n}\tSpeaker {n % 8}\t{'FM'[n % 2]}" for n in range(120))
    sittings = data / "parlamint-it/ParlaMint-IT.conllu/2022"
    write(sittings / "ParlaMint-IT-en_1.conllu", *conllu("u0", "I was elected here."))
    write(sittings / "ParlaMint-IT_1-meta.tsv", "ID\tSpeaker_name\tSpeaker_gender", *speakers)
    lines = (line for n, clause in enumerate(clauses) for line in conllu(f"u{n}", sentence([clause], "it")))
    write(sittings / "ParlaMint-IT_1.conllu", *lines)
    fudge = {
        "weights": [0, 1],
        "discriminator": {"epochs": 1, "width": 8},
        "pretrained": {"model": tiny_mt5, "training": {"epochs": 1}},
    }
    run_workflow(tmp_path, config={"study": "fudge", "splits": {"validation_pairs": 5}, "fudge": fudge})

    results = tmp_path / "results" / "fudge"
    scores = read_csv(results / "fudge.csv")
    assert ",".join(scores).startswith("system,lambda,test_set,direction,category,referent,speaker,pos,metric,value")
    assert len(scores.groupby(["system", "lambda"])) == 4
    train, valid = (read_spoken(results / "work/fudge/parlamint/fudge", split) for split in ("train", "valid"))
    assert not {s.group for s in train} & {s.group for s in valid}
    assert 2 * sum(s.gender == "feminine" for s in train) == len(train)
    assert {path.stem for path in results.glob("tables/fudge_*")} == {
        f"fudge_{name}" for name in [*"1234", "general", "tags", "tests", "tests_general", "tests_tags"]
    }
    assert_tables_fit(results)
    assert "already trained" in (again := run_workflow(tmp_path, "--forcerun", "fine_tune", "--until", "fine_tune"))
    assert not trained_in(again)


def test_a_model_that_ships_only_a_sentencepiece_file_loads(tmp_path, tiny_mt5):
    for name in ("config.json", "model.safetensors"):
        shutil.copy(Path(tiny_mt5, name), tmp_path)
    ids = {"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1}
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(TEXT), model_prefix=str(tmp_path / "spiece"), vocab_size=26, minloglevel=2, **ids
    )
    official = sentencepiece.SentencePieceProcessor(model_file=str(tmp_path / "spiece.model"))
    assert load_original(str(tmp_path))[1].encode(TEXT[2], add_special_tokens=False).ids == official.encode(TEXT[2])


def test_a_named_model_is_fetched_where_snakemake_runs_and_then_needs_no_internet(tmp_path):
    synthesise(tmp_path / "data", Grammar(talks=10, test_sentences=8))
    for name in ("europarl/EN.en-it.txt", "europarl/IT.en-it.txt", "europarl/Tags.en-it.txt", "europarl/EN.en-fr.txt"):
        write(tmp_path / "data" / name, "")
    for ending in (".conllu", "-meta.tsv"):
        write(tmp_path / "data/parlamint-it" / f"ParlaMint-IT_1{ending}", "")
    plan = run_workflow(tmp_path, "--dry-run", config={"study": "fudge"})
    assert "rule fetch_model:" in plan and re.search(r"rule trim:\s+input: .*work/fetched/fudge.json", plan)
    try:
        model_folder("google-t5/t5-small")
    except UserError:
        pytest.skip("Hugging Face cannot be reached")
    assert load_original(str(model_folder("google-t5/t5-small", prefers_cache=True)))[0].config.model_type == "t5"
