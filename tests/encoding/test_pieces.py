"""Pieces for a tokenizer that marks spaces, as SentencePiece does, and for text with markup."""

import shutil
import string

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import PreTrainedTokenizerFast

from spacy_wsd.encoding.embedded import EmbeddedEncoder
from spacy_wsd.encoding.encoder import Encoder

NLP = spacy.blank("en")
SPACE = "\u2581"


@pytest.fixture(scope="module")
def sentencepiece(tmp_path_factory, tiny_bert):
    folder = tmp_path_factory.mktemp("sentencepiece")
    shutil.copytree(
        tiny_bert, folder, ignore=shutil.ignore_patterns("tok*", "vocab*"), dirs_exist_ok=True
    )
    pieces = ["<s>", "</s>", "<unk>", f"{SPACE}bank", f"{SPACE}don", "河岸", *f"{SPACE}河岸边.,'"]
    tokenizer = Tokenizer(models.Unigram([(p, -1) for p in [*pieces, *string.ascii_lowercase]], 2))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 1), ("<s>", 0))
    PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)
    return Encoder(str(folder), runtime="torch")


def pieces(encoder, doc):
    return [piece for w in encoder.windows(doc) for piece in encoder.tokenizer.strings(w.ids[1:-1])]


def own_pieces(encoder, doc):
    (window,) = encoder.windows(doc)
    strings = iter(encoder.tokenizer.strings(window.own_ids))
    return ["".join(next(strings) for _ in range(length)) for length in window.lengths]


WORDS = st.sampled_from(["bank", "do", "n't", "河", "岸", "边", ".", ","])


@given(pairs=st.lists(st.tuples(WORDS, st.booleans()), min_size=1, max_size=20))
def test_pieces_are_those_of_the_whole_text(sentencepiece, pairs):
    doc = Doc(NLP.vocab, [word for word, _ in pairs], [space for _, space in pairs])
    tokenizer = sentencepiece.tokenizer
    assert pieces(sentencepiece, doc) == tokenizer.strings(tokenizer.text(doc.text.strip()))


def test_a_piece_that_spans_two_tokens_gives_both_a_vector(sentencepiece):
    doc = Doc(NLP.vocab, ["bank", "河", "岸", "边"], [False] * 4)
    assert own_pieces(sentencepiece, doc) == [f"{SPACE}bank", "河岸", "河岸", "边"]
    ((_, passage),) = sentencepiece.passages([doc])
    assert passage.summary[2].any()
    assert (passage.summary[1] == passage.summary[2]).all()


def test_an_encoder_saved_without_the_setting_keeps_the_pieces_that_its_model_learned(
    sentencepiece,
):
    saved = EmbeddedEncoder(sentencepiece).to_dict()
    new = EmbeddedEncoder(Encoder()).from_dict(saved).attrs["encoder"]
    assert pieces(new, NLP("bank, bank")) == [f"{SPACE}bank", ",", f"{SPACE}bank"]
    saved["attrs"][0]["encoder"] = sentencepiece.checkpoint.to_dict()
    old = EmbeddedEncoder(Encoder()).from_dict(saved).attrs["encoder"]
    assert pieces(old, NLP("bank, bank")) == [f"{SPACE}bank", SPACE, ",", f"{SPACE}bank"]


@pytest.fixture(scope="module")
def wordpiece(tiny_bert):
    return Encoder(tiny_bert)


@pytest.mark.parametrize("name", ["sentencepiece", "wordpiece"])
@pytest.mark.parametrize(
    "text",
    [
        "the **river** <b>bank</b>. she sat",
        "the [river bank](https://a.org/b).[3] she sat",
        "<p>the river bank</p><p>she sat</p>\n```\nmake all\n```",
        "the\u00a0river\u2009bank.12 she\u00a0sat",
        "the river bank. she sat<!-- a note -->",
    ],
)
def test_markup_and_odd_spaces_do_not_reach_the_encoder(request, name, text):
    encoder = request.getfixturevalue(name)
    expected = pieces(encoder, NLP("the river bank. she sat"))
    assert pieces(encoder, NLP(text)) == expected


def test_what_is_glued_to_a_word_is_no_part_of_its_vector(wordpiece):
    doc = NLP("the bank;--she sat by the ri-\nver")
    assert " ".join(pieces(wordpiece, doc)) == "the bank ; - - she sat by the river"
    assert own_pieces(wordpiece, doc) == ["the", "bank", "sat", "by", "the", "river", "", "river"]
