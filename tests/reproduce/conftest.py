import pytest

from tests.support.interruptions import small_project
from tests.support.projects import command


@pytest.fixture(scope="session")
def unbroken(tmp_path_factory):
    """A project that ran in one process, with nothing in its way. Tests work on copies."""
    project = small_project(tmp_path_factory.mktemp("unbroken"))
    command(project, "dvc", "repro")
    return project
