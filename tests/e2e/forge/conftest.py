import pytest
from support.gitea import Gitea
from support.github import GitHub
from support.gitlab import GitLab
from support.machine import SANITIZED

# A build with sanitizers is never packed.
collect_ignore = ["test_package.py"] if SANITIZED else []


@pytest.fixture(scope="session")
def gitea():
    with Gitea() as server:
        yield server


@pytest.fixture
def github(repo):
    with GitHub(repo) as server:
        yield server


@pytest.fixture
def gitlab(repo):
    with GitLab(repo) as server:
        yield server
