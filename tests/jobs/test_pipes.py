"""Standard input is answered as it comes."""

import io
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from threading import Event

import pytest

from spacy_wsd.parallel import submit_as_they_come


class Screen(io.BytesIO):
    def __init__(self):
        self.shown = SimpleQueue()

    def write(self, content):
        if content:
            self.shown.put(content.decode())
        return len(content)


@pytest.mark.parametrize(
    ("line", "options"),
    [
        ("by the {}", []),
        ("by the {}", ["--input-format", "lines", "--format", "conllu"]),
        ('{{"text": "by the {}"}}', ["--input-format", "jsonl", "--format", "jsonl"]),
    ],
)
def test_each_line_is_answered_before_the_next_comes(annotate, monkeypatch, line, options):
    reading, writing = os.pipe()
    screen = Screen()

    def converse():
        with open(writing, "wb", buffering=0) as pipe:
            for word in "river", "bank":
                pipe.write(f"{line.format(word)}\n\n".encode())
                assert f"{word}%1" in screen.shown.get(timeout=120)

    with open(reading) as stdin, ThreadPoolExecutor() as pool, monkeypatch.context() as patch:
        patch.setattr(sys, "stdin", stdin)
        patch.setattr(sys, "stdout", io.TextIOWrapper(screen))
        conversation = pool.submit(converse)
        assert annotate(*options)[0] == 0
        conversation.result()


@pytest.mark.parametrize("form", ["auto", "lines", "jsonl"])
def test_a_bad_line_keeps_the_answers_before_it(annotate, monkeypatch, form):
    content = b'{"text": "by the river "}\ncaf\xe9\n{"text": "her bank "}\n'
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    status, output, _ = annotate("--input-format", form)
    assert "standard input, line 2: not UTF-8" in status
    assert "river%1" in output
    assert "bank%1" not in output


def test_a_pool_gives_results_while_it_waits_for_items_and_before_their_error():
    answered = Event()

    def items():
        yield 1
        assert answered.wait(timeout=60)
        yield 2
        raise KeyError

    results = submit_as_they_come(ThreadPoolExecutor(2), str, items(), ahead=4)
    assert next(results) == "1"
    answered.set()
    assert next(results) == "2"
    with pytest.raises(KeyError):
        next(results)
