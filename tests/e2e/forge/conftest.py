import pytest
from support.gitea import Gitea


@pytest.fixture(scope="session")
def gitea():
    with Gitea() as server:
        yield server
