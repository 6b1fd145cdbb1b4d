import pytest


@pytest.fixture
def annotate(cli, tiny_model):
    return lambda *args: cli("annotate", "--model", tiny_model, *args)
