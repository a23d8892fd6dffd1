import pytest
from support.gitea import Gitea
from support.github import GitHub


@pytest.fixture(scope="session")
def gitea():
    with Gitea() as server:
        yield server


@pytest.fixture
def github(repo):
    with GitHub(repo) as server:
        yield server
