import pytest

from spacy_wsd import WSDError
from spacy_wsd.concepts.evaluation.task import global_scores, task_score
from spacy_wsd.concepts.pairs import read_pairs


@pytest.mark.parametrize(
    "text",
    [
        "hot dog\tbun\ncup\tmug",
        "\ufeffhot dog\tbun\t3.5\r\n\r\ncup\tmug\t4\r\n",
        "My pairs\nWord 1;Word 2;Note\nhot dog;bun;x\n;;\ncup;mug;y\n",
        'word1,word2\n"hot dog", bun\ncup,mug\n',
        "id,word2,score,word1\n1,bun,3,hot dog\n2,mug,4,cup\n",
    ],
)
def test_pairs_as_people_save_them(tmp_path, text):
    (tmp_path / "p.csv").write_bytes(text.encode())
    assert [row[:2] for row in read_pairs(tmp_path / "p.csv")] == [
        ["hot dog", "bun"],
        ["cup", "mug"],
    ]


def test_an_ambiguous_pair_is_named(tmp_path):
    (tmp_path / "p.txt").write_text("cup mug\nhot dog bun\n")
    with pytest.raises(WSDError, match=r"p\.txt, line 2"):
        read_pairs(tmp_path / "p.txt")


def test_the_tasks_rules():
    assert task_score([1, 2, 3], [1, 2, 9]) == pytest.approx(2 * 0.9177 / 1.9177, abs=1e-4)
    scores = dict(zip("abcde", [0.1, 0.2, 0.4, 0.6, 0.8], strict=True))
    scores |= {f"a-{i}": i / 10 for i in range(10)}
    assert global_scores(scores) == pytest.approx({"monolingual": 0.5, "cross-lingual": 0.65})
