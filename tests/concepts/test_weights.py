import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.stats import hypergeom

from spacy_wsd.concepts.vectors.specificity import lexical_specificity, weigh, weighted_overlap


@given(st.integers(1, 3000), st.integers(1, 3000), st.integers(0, 10**7), st.floats(0, 1))
def test_specificity_is_scipys(successes, draws, others, share):
    population, f = successes + draws + others, max(1, int(share * min(successes, draws)))
    (found,) = lexical_specificity(*numpy.array([[f], [successes], [draws]]), population)
    expected = -hypergeom.logsf(f - 1, population, successes, draws) / numpy.log(10)
    assert found == pytest.approx(expected, rel=1e-5, abs=1e-5)


def test_weights_come_from_the_margins_and_low_ones_go():
    weights = weigh(csr_array(numpy.array([[9, 1], [1, 19]])), 2.0).toarray()
    first = -numpy.log10(hypergeom.sf(8, 30, 10, 10))
    second = -numpy.log10(hypergeom.sf(18, 30, 20, 20))
    assert weights == pytest.approx(numpy.diag([first, second]))


def test_weighted_overlap_ranks_within_the_whole_vectors():
    first = numpy.array([1, 2, 3]), numpy.array([9.0, 5.0, 3.0])
    second = numpy.array([2, 3, 7]), numpy.array([2.0, 8.0, 4.0])
    assert weighted_overlap(first, second) == pytest.approx((1 / 5 + 1 / 4) / (1 / 2 + 1 / 4))
    assert weighted_overlap(first, first) == pytest.approx(1)
    assert weighted_overlap(first, (numpy.array([8]), numpy.array([3.0]))) == 0
