import io
import pickle
from collections import Counter
from random import Random

import pytest
from sacremoses import MosesPunctNormalizer, MosesTokenizer, MosesTruecaser
from subword_nmt.apply_bpe import BPE
from subword_nmt.learn_bpe import learn_bpe

from genderbridge.core.errors import UserError
from genderbridge.core.settings import Subwords
from genderbridge.corpora.opus import read_opus
from genderbridge.languages.moses import moses
from genderbridge.nmt.text.codec import JOINER, Codec
from genderbridge.nmt.text.merges import learn_merges
from genderbridge.nmt.text.symbols import UNKNOWN
from genderbridge.nmt.text.truecase import count_by_place
from support import SHARED, needs_shared


def learn(sentences, language="it", **settings):
    inside, at_starts = Counter(), Counter()
    for sentence in sentences:
        count_by_place(moses(language).tokenise(sentence), inside, at_starts)
    return Codec.learn(inside, at_starts, Subwords(**settings))


def test_a_codec_sent_to_another_process_encodes_alike():
    codec = learn(["la casa rossa"] * 3, merges=20, vocabulary_threshold=1)
    assert pickle.loads(pickle.dumps(codec)).encode("la cassa", "it") == codec.encode("la cassa", "it")


def test_a_tie_between_spellings_is_settled_as_moses_does():
    sentences, truecaser = ["Rosa è qui", "una rosa", "ecco Rosa"], MosesTruecaser()
    truecaser.train([sentence.split() for sentence in sentences])
    codec = learn(sentences, merges=50, vocabulary_threshold=1)
    first, _ = next(codec.words(codec.encode("Rosa è qui", "it")))
    assert first == truecaser.truecase("Rosa è qui")[0] == "rosa"


@pytest.mark.parametrize("language", ["en", "fr", "it", "de"])
def test_the_cached_tokeniser_equals_moses_on_awkward_text(language):
    random, normaliser, tokeniser = Random(language), MosesPunctNormalizer(language), MosesTokenizer(language)
    pieces = [*"  ...,,''\"’«»()-:%?`…", " ", " ", "a", "été", "Mr", "No", "M", "s", "5", "12", "Я", "²", "e.g"]
    for _ in range(1500):
        sentence = " ".join("".join(random.choices(pieces, k=random.randint(1, 12))).split())
        assert moses(language).tokenise(sentence) == tokeniser.tokenize(normaliser.normalize(sentence), escape=False)


@pytest.mark.parametrize("seed", range(10))
def test_the_merges_are_subword_nmts_in_ties_and_runs_of_one_letter(seed):
    random, codes = Random(seed), io.StringIO()
    words = Counter("".join(random.choices("aabé\\", k=random.randint(1, 7))) for _ in range(600))
    learn_bpe(words.elements(), codes, 300)
    (merges, cuts), bpe = learn_merges(words, 300), BPE(io.StringIO(codes.getvalue()), separator="")
    assert merges == codes.getvalue().splitlines()[1:]
    assert cuts == {word: tuple(bpe.segment_tokens([word])) for word in words}


@needs_shared
def test_the_codec_equals_the_libraries_run_line_by_line():
    sentences = [pair[0] for pair in read_opus(SHARED / "data/opus/Tatoeba", "it", "es")][::6]
    tokenised = [moses("it").tokenise(sentence) for sentence in sentences]
    truecaser = MosesTruecaser()
    truecaser.train(tokenised)
    cased = [truecaser.truecase(" ".join(tokens), return_str=True, use_known=True) for tokens in tokenised]
    codes = io.StringIO()
    learn_bpe(cased, codes, 500)
    counts = Counter(piece for line in map(BPE(codes).segment, cased) for piece in line.split())
    bpe = BPE(codes, vocab={piece for piece, count in counts.items() if count >= 10})

    codec = learn(sentences, merges=500, vocabulary_threshold=10)
    ours = [" ".join(codec.pieces[i] for i in codec.encode(sentence, "it")[:-1]) for sentence in sentences]
    assert [line.replace(JOINER, "@@") for line in ours] == [bpe.segment(line) for line in cased]


@pytest.mark.parametrize(
    ("sentence", "restored"),
    [
        ("C’est l’amie d’Anna.", "C'est l'amie d'Anna."),
        ("Voici ab@@ cd", None),
        ("Il dit <oui> & part.", "Il dit < oui > & part."),
    ],
)
def test_text_survives_the_round_trip(tmp_path, sentence, restored):
    learn([sentence] * 3, "fr", merges=5, vocabulary_threshold=1).save(tmp_path / "codec.json")
    codec = Codec.load(tmp_path / "codec.json")
    assert codec.decode(codec.encode(sentence, "fr"), "fr") == (restored or sentence)


@pytest.mark.parametrize("sentence", ["Sono un po' stanca.", "Aspetta un po'."])
def test_an_italian_truncation_keeps_its_apostrophe(sentence):
    assert moses("it").detokenise(moses("it").tokenise(sentence)) == sentence


def test_only_an_unseen_letter_is_unknown():
    codec = learn(["la casa rossa"] * 3, merges=20, vocabulary_threshold=1)
    assert UNKNOWN not in codec.encode("col sarcoss", "it")
    assert UNKNOWN in codec.encode("casaж", "it")


def test_a_corpus_too_small_for_the_threshold_names_the_setting():
    with pytest.raises(UserError, match=r"subwords\.vocabulary_threshold"):
        learn([f"Una frase numero {number}." for number in range(20)], vocabulary_threshold=50)
