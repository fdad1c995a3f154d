import pytest
from hypothesis import settings
from support import Repository

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def repo(tmp_path):
    """A repository with one problem, `add`: the input 1 2 has the answer 3."""
    repository = Repository(tmp_path)
    repository.case("add/one", "1 2\n", "3\n")
    (repository.root / "solutions").mkdir()
    yield repository
    assert list(repository.scratch.iterdir()) == [], "the judge left temporary files"
