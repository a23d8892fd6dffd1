import pytest
from support.osv import RECORDS, write_exports
from support.repo import Repo


@pytest.fixture(scope="session")
def build_index(tmp_path_factory):
    """Builds an index of the usual records and `more`."""

    def build(more):
        root = tmp_path_factory.mktemp("advisories")
        exports = write_exports(root / "exports", RECORDS + more)
        built = Repo(root).gate("db", "update", "--from", exports, "--advisories", root / "index")
        assert built.code == 0, built
        return root / "index"

    return build


@pytest.fixture(scope="session")
def index(build_index):
    return build_index([])


@pytest.fixture
def judge(repo, index):
    """Runs the stage on a change, against the small index alone."""

    def run(base, head):
        repo.change(base, head)
        return repo.run("--only", "sca", "--advisories", index)

    return run
