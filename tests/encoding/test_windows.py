from itertools import chain, count

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_wsd.encoding.encoder import Encoder
from spacy_wsd.encoding.windows import CONTEXTS, MAX_WINDOW_TOKENS, make_windows

CLS, SEP = -1, -2


def numbered(lengths):
    ids = count()
    return [[[next(ids) for _ in range(n)] for n in sentence] for sentence in lengths]


def windows(lengths, context, size):
    return list(make_windows(numbered(lengths), context, size, [CLS], [SEP]))


@given(
    st.lists(st.lists(st.integers(0, 8), min_size=1, max_size=30), max_size=8),
    st.sampled_from(CONTEXTS),
    st.integers(10, 60),
)
def test_every_piece_is_owned_once_and_no_window_overflows(lengths, context, size):
    made = windows(lengths, context, size)
    assert [n for window in made for n in window.lengths] == list(chain(*lengths))
    assert [i for w in made for i in w.ids[w.own]] == list(range(sum(chain(*lengths))))
    start = 0
    for window in made:
        assert (window.start, window.ids[0], window.ids[-1]) == (start, CLS, SEP)
        assert len(window.ids) <= size
        start += len(window.lengths)


@pytest.mark.parametrize(
    ("context", "size", "expected"),
    [
        ("packed", 6, [[0, 1, 2], [3, 4]]),
        ("1sent", 20, [[0, 1], [2], [3, 4]]),
        ("1sent+1sur", 20, [[0, 1, SEP, 2], [0, 1, SEP, 2, SEP, 3, 4], [2, SEP, 3, 4]]),
        ("1sent+1sur", 7, [[0, 1, SEP, 2], [1, SEP, 2, SEP, 3], [2, SEP, 3, 4]]),
    ],
)
def test_contexts(context, size, expected):
    assert [w.ids[1:-1] for w in windows([[1, 1], [1], [2]], context, size)] == expected


@pytest.fixture(scope="module")
def encoder(tiny_bert):
    return Encoder(tiny_bert, window=64)


WORDS = st.sampled_from(["bank", ".", "\n\n", "\u200b", "[SEP]", "!" * 300, "河"]) | st.text(
    min_size=1
)


@given(words=st.lists(WORDS, max_size=60))
def test_any_words_align_to_vectors_of_their_own(encoder, words):
    passages = [passage for _, passage in encoder.passages([Doc(Vocab(), words=words)])]
    assert [i for p in passages for i in range(p.start, p.end)] == list(range(len(words)))
    for passage in passages:
        for i, row in enumerate(passage.rows, passage.start):
            assert passage.summary[i - passage.start].any() == (row >= 0)
            if words[i].isspace() or (words[i].isalpha() and words[i].isascii()):
                assert (row >= 0) == words[i].isalpha()


@pytest.mark.parametrize("context", CONTEXTS)
@pytest.mark.parametrize("lengths", [[[1, *[0] * 5000, 1]], [[0] * 100] * 50 + [[1, 1]]])
def test_tokens_without_pieces_do_not_pile_up_in_one_window(context, lengths):
    made = windows(lengths, context, 20)
    assert [n for window in made for n in window.lengths] == list(chain(*lengths))
    assert max(len(window.lengths) for window in made) <= MAX_WINDOW_TOKENS


def test_typed_special_tokens_are_text(encoder):
    (window,) = encoder.windows(Doc(Vocab(), words=["[SEP]", "[PAD]"]))
    assert not {"[SEP]", "[PAD]"} & set(encoder.tokenizer.strings(window.ids[1:-1]))
