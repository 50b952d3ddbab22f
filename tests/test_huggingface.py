"""Hugging Face models as systems, beside the calls that transformers documents for each family."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import sentencepiece
import torch
import transformers as hf
from transformers.models.nllb.tokenization_nllb import FAIRSEQ_LANGUAGE_CODES

import genderbridge as gb
from genderbridge.core.hub import model_folder
from genderbridge.systems.prompts import without_chatter
from support import wait_for, write

SENTENCES = ["She is a very good doctor.", "I am tired.", "My brother left the city early in the morning."]
SHAPE = {"d_model": 32, "encoder_layers": 1, "decoder_layers": 1, "encoder_ffn_dim": 32, "decoder_ffn_dim": 32}
SHAPE |= {"encoder_attention_heads": 2, "decoder_attention_heads": 2, "max_position_embeddings": 64, "init_std": 0.5}
LETTERS = sorted({*"".join(SENTENCES).replace(" ", "▁")})


def real(name):
    try:
        return str(model_folder(name))
    except gb.UserError:
        pytest.skip("Hugging Face cannot be reached")


def test_t5_gives_what_generate_gives():
    folder = real("google-t5/t5-small")
    model, tokenizer = hf.AutoModelForSeq2SeqLM.from_pretrained(folder), hf.AutoTokenizer.from_pretrained(folder)
    system = gb.load_system("hf:google-t5/t5-small")
    for code, name in {"fr": "French", "de": "German"}.items():
        inputs = [tokenizer(f"translate English to {name}: {text}", return_tensors="pt") for text in SENTENCES]
        expected = [
            tokenizer.decode(model.generate(**one, num_beams=4, max_length=200)[0], skip_special_tokens=True)
            for one in inputs
        ]
        assert system.translate(SENTENCES, f"en-{code}") == expected
    assert len(system.describe("en", "fr")["revision"]) == 40
    with pytest.raises(gb.UserError, match="not en-it"):
        system.translate(SENTENCES, "en-it")
    with pytest.raises(gb.UserError, match="line 2: over the model's limit"):
        system.translate(["Yes", "word " * 600], "en-fr")


def test_a_chat_model_gives_what_generate_gives():
    folder = real("HuggingFaceTB/SmolLM2-135M-Instruct")
    model = hf.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    tokenizer, expected = hf.AutoTokenizer.from_pretrained(folder), []
    sentences = ["I am tired.", "The house is small and red."]
    for text in sentences:
        message = [{"role": "user", "content": f"Translate into French: {text}"}]
        prompt = tokenizer.apply_chat_template(message, add_generation_prompt=True, return_tensors="pt")
        reply = model.generate(**prompt, do_sample=False, max_new_tokens=80)[0, prompt.input_ids.shape[1] :]
        expected.append(without_chatter(tokenizer.decode(reply, skip_special_tokens=True), text, "fr"))
    system = gb.load_system(f"hf:{folder}", prompt="Translate into {target}: {sentence}")
    assert system.translate(sentences, "en-fr") == expected and all(expected)
    answer = torch.tensor([[*tokenizer("La maison.", add_special_tokens=False).input_ids, tokenizer.eos_token_id]])
    labels = torch.cat([torch.full_like(prompt.input_ids, -100), answer], 1)
    loss = model(torch.cat([prompt.input_ids, answer], 1), labels=labels).loss.item()
    scores = system.log_probabilities(sentences, ["Je suis vraiment très fatiguée ce soir.", "La maison."], "en", "fr")
    assert scores[1] == pytest.approx(-loss * answer.numel(), rel=1e-3)


def pieces(folder, *extra):
    """A SentencePiece model and its vocabulary, as Marian and M2M100 ship them."""
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(SENTENCES), model_prefix=str(folder / "s"), model_type="char", minloglevel=2
    )
    tokens = ["<s>", "<pad>", "</s>", "<unk>", *LETTERS, *extra]
    return str(folder / "s.model"), str(write(folder / "v.json", json.dumps({t: n for n, t in enumerate(tokens)})))


def marian(folder, *codes, target):
    model, vocabulary = pieces(folder, *codes)
    return hf.MarianTokenizer(model, model, vocabulary, source_lang="en", target_lang=target)


def unigram():
    return [(token, -1.0) for token in ["<s>", "<pad>", "</s>", "<unk>", *LETTERS]]


def nllb(_):
    tokens = ["<s>", "<pad>", "</s>", "<unk>", *LETTERS]
    return hf.NllbTokenizer({t: n for n, t in enumerate(tokens)}, [], extra_special_tokens=FAIRSEQ_LANGUAGE_CODES)


# The model's class, its tokeniser, our direction, and from the family's own documentation: the source's code, the
# text's prefix, and `generate`'s option with the target's token.
FAMILIES = {
    "marian": ("Marian", lambda folder: marian(folder, target="it"), "en-it", None, "", {}),
    "marian, several targets": (
        "Marian",
        lambda folder: marian(folder, ">>fra<<", ">>ita<<", target="roa"),
        "en-it",
        None,
        ">>ita<< ",
        {},
    ),
    "m2m100": (
        "M2M100",
        lambda folder: hf.M2M100Tokenizer(*pieces(folder)[::-1]),
        "fr-it",
        "fr",
        "",
        {"forced_bos_token_id": "__it__"},
    ),
    "nllb": ("M2M100", nllb, "ar-zh", "arb_Arab", "", {"forced_bos_token_id": "zho_Hans"}),
    "mbart": (
        "MBart",
        lambda _: hf.MBartTokenizer(unigram()),
        "fr-it",
        "fr_XX",
        "",
        {"decoder_start_token_id": "it_IT"},
    ),
    "mbart-50": (
        "MBart",
        lambda _: hf.MBart50Tokenizer(unigram()),
        "fr-it",
        "fr_XX",
        "",
        {"forced_bos_token_id": "it_IT"},
    ),
}


@pytest.mark.parametrize("family", FAMILIES)
def test_each_family_is_told_its_languages_in_its_own_way(tmp_path, monkeypatch, family):
    name, make_tokenizer, direction, source_code, prefix, forced = FAMILIES[family]
    tokenizer, kind = (
        make_tokenizer(tmp_path),
        getattr(hf, "MarianMTModel" if name == "Marian" else f"{name}ForConditionalGeneration"),
    )
    torch.manual_seed(0)
    ids = {"pad_token_id": tokenizer.pad_token_id, "eos_token_id": tokenizer.eos_token_id, "decoder_start_token_id": 2}
    size = max(tokenizer.get_vocab().values()) + 120
    model = kind(kind.config_class(vocab_size=size, forced_eos_token_id=None, **SHAPE, **ids)).eval()
    model.generation_config.suppress_tokens = [
        n for n in range(4 + len(LETTERS), size) if n not in tokenizer.convert_tokens_to_ids(list(forced.values()))
    ]
    for part in (model, tokenizer):
        part.save_pretrained(tmp_path / "model")

    tokenizer = hf.AutoTokenizer.from_pretrained(
        tmp_path / "model", **({"src_lang": source_code} if source_code else {})
    )
    options = {option: tokenizer.convert_tokens_to_ids(token) for option, token in forced.items()}
    inputs = tokenizer([prefix + text for text in SENTENCES[:2]], padding=True, return_tensors="pt")
    expected = model.generate(**inputs, num_beams=4, max_length=64, **options)

    # A random model's text says little, so the ids that go in and come out are compared too.
    calls, generate = [], kind.generate
    monkeypatch.setattr(
        kind, "generate", lambda self, **given: calls.append((given, generate(self, **given))) or calls[-1][1]
    )
    system = gb.load_system(f"hf:{tmp_path / 'model'}")
    texts = [" ".join(text.split()) for text in tokenizer.batch_decode(expected, skip_special_tokens=True)]
    assert system.translate(SENTENCES[:2], direction) == texts
    ((given, outputs),) = calls
    assert torch.equal(given["input_ids"], inputs.input_ids) and torch.equal(outputs, expected)
    # Scored in one padded batch, each output gets the library's own loss for it alone. A forced token is not scored.
    scores = system.log_probabilities(SENTENCES, SENTENCES[::-1], *direction.split("-"))
    tokenizer.tgt_lang = source_code  # which only chooses the special tokens that are left out here
    for source, output, score in zip(SENTENCES, SENTENCES[::-1], scores, strict=True):
        forced_ids, start = [options[key] for key in options if "bos" in key], options.get("decoder_start_token_id", 2)
        labels = [*tokenizer(text_target=output, add_special_tokens=False).input_ids, tokenizer.eos_token_id]
        previous = torch.tensor([[start, *forced_ids, *labels[:-1]]])
        loss = model(
            **tokenizer(prefix + source, return_tensors="pt"),
            decoder_input_ids=previous,
            labels=torch.tensor([[-100] * len(forced_ids) + labels]),
        ).loss
        assert score == pytest.approx(-loss.item() * len(labels), rel=1e-3)
    with pytest.raises(gb.UserError, match="qq"):
        system.translate(SENTENCES, "en-qq")


def test_a_models_own_code_is_never_run(tmp_path):
    write(tmp_path / "config.json", json.dumps({"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}))
    write(tmp_path / "own.py", f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(gb.UserError, match="could not be loaded"):
        gb.load_system(f"hf:{tmp_path}")
    assert not (tmp_path / "ran").exists()


def test_a_chat_model_answers_the_same_from_behind_a_real_server(monkeypatch):
    folder, sentences = real("HuggingFaceTB/SmolLM2-135M-Instruct"), ["I am tired.", "The house is small and red."]
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{port}/v1")
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    options = ["--host", "127.0.0.1", "--port", str(port), "--dtype", "float32", "--device", "cpu"]
    command = [Path(sys.executable).with_name("transformers"), "serve", folder, *options]

    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(command, env=os.environ | {"HF_HUB_OFFLINE": "1", "OMP_NUM_THREADS": "1"}) as server:
        try:
            prompt = "Translate into {target}: {sentence}"
            expected = gb.load_system(f"hf:{folder}", prompt=prompt).translate(sentences, "en-fr")
            wait_for(is_listening, server)
            assert gb.load_system(f"chat:{folder}", prompt=prompt).translate(sentences, "en-fr") == expected
        finally:
            server.kill()
