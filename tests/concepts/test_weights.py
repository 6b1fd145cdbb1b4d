from contextlib import closing

import numpy
import pyarrow
import pytest
import srsly
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array, vstack
from scipy.stats import hypergeom

from spacy_wsd.concepts.parquet import to_parquet
from spacy_wsd.concepts.store import index
from spacy_wsd.concepts.store.reader import Store
from spacy_wsd.concepts.store.rows import Rows, write_rows
from spacy_wsd.concepts.store.weights import (
    count_annotations,
    write_embedded,
    write_pages,
    write_weights,
)
from spacy_wsd.concepts.vectors.specificity import lexical_specificity, weighted_overlap
from spacy_wsd.concepts.workspace import Workspace


@given(st.integers(1, 3000), st.integers(1, 3000), st.integers(0, 10**7), st.floats(0, 1))
def test_specificity_is_scipys(successes, draws, others, share):
    population, f = successes + draws + others, max(1, int(share * min(successes, draws)))
    (found,) = lexical_specificity(*numpy.array([[f], [successes], [draws]]), population)
    expected = -hypergeom.logsf(f - 1, population, successes, draws) / numpy.log(10)
    assert found == pytest.approx(expected, rel=1e-5, abs=1e-5)


def test_weights_come_from_the_margins_and_low_ones_go(tmp_path):
    cells = numpy.repeat([[0, 0], [0, 1], [2, 0], [2, 1]], [9, 1, 1, 19], axis=0)
    table = pyarrow.table({"concept": cells[:, 0], "page": cells[:, 1], "source": [1] * 30})
    (tmp_path / "a[1].parquet").write_bytes(to_parquet(table))
    with closing(Workspace(tmp_path, 10**9, 1)) as space:
        assert count_annotations(space, [tmp_path / "a[1].parquet"])["surface"] == 30
        write_weights(space, 4, 2.0, tmp_path)
    first = -numpy.log10(hypergeom.sf(8, 30, 10, 10))
    second = -numpy.log10(hypergeom.sf(18, 30, 20, 20))
    (weights,) = Rows.open(tmp_path, "explicit").blocks(2)
    assert weights.toarray() == pytest.approx(
        numpy.array([[first, 0], [0, 0], [0, second], [0, 0]])
    )


@given(st.lists(st.integers(0, 9), max_size=30), st.integers(1, 7))
def test_rows_are_the_same_whatever_the_batches(tmp_path_factory, owners, size):
    folder, owners = tmp_path_factory.getbasetemp(), numpy.sort(numpy.array(owners, int))
    entries = numpy.stack([owners, numpy.arange(len(owners)), owners + 1])
    write_rows((entries[:, i : i + size] for i in range(0, 30, size)), 10, folder, "x")
    found = vstack(list(Rows.open(folder, "x").blocks(30, size))).toarray()
    assert (found == csr_array((entries[2], entries[:2]), (10, 30)).toarray()).all()


def test_the_index_finds_what_a_scan_does(tmp_path, monkeypatch):
    random = numpy.random.default_rng(0)
    centres = random.normal(size=(20, 24))
    write_pages([centres.repeat(20, axis=0) + random.normal(size=(400, 24)) / 2], tmp_path)
    owners = numpy.arange(1, 9000, 2).repeat(2)
    entries = owners, random.integers(400, size=len(owners)), random.uniform(2, 9, len(owners))
    write_rows([entries], 9000, tmp_path, "explicit", ("int32", "float32"))
    srsly.write_json(tmp_path / "concepts.json", {"format_version": 2, "languages": []})

    def nearest():
        write_embedded(tmp_path)
        store = Store(tmp_path)
        return [store.nearest(store.embedded(concept), 10) for concept in range(1, 40, 2)]

    scanned = nearest()
    monkeypatch.setattr(index, "LEAST_CONCEPTS", 1000)
    monkeypatch.setattr(Store, "_scan", None)
    found = [len({*a} & {*b}) for a, b in zip(nearest(), scanned, strict=True)]
    assert [row[0] for row in scanned] == list(range(1, 40, 2))
    assert numpy.mean(found) > 9.5


def test_weighted_overlap_ranks_within_the_whole_vectors():
    first = numpy.array([1, 2, 3]), numpy.array([9.0, 5.0, 3.0])
    second = numpy.array([2, 3, 7]), numpy.array([2.0, 8.0, 4.0])
    assert weighted_overlap(first, second) == pytest.approx((1 / 5 + 1 / 4) / (1 / 2 + 1 / 4))
    assert weighted_overlap(first, first) == pytest.approx(1)
    assert weighted_overlap(first, (numpy.array([8]), numpy.array([3.0]))) == 0
