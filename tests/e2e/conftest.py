import pytest
from support.repo import Repo


@pytest.fixture
def repo(tmp_path):
    made = Repo(tmp_path)
    yield made
    assert list(made.tmp.glob("gate-*")) == [], "gate left a temporary folder behind"
