import pytest

from tests.support.interruptions import small_project
from tests.support.projects import command

# Python runs this at its start. It lists the files that a stage imports or opens in used/<stage>.
RECORD_USED_FILES = """
import atexit, sys
opened = set()
sys.addaudithook(lambda event, arguments: event == "open" and opened.add(str(arguments[0])))
def record():
    imported = {str(vars(m).get("__file__")) for m in list(sys.modules.values()) if m}
    data = {file for file in opened if not file.endswith(".py") and "__pycache__" not in file}
    with open("used/" + sys.orig_argv[2], "w") as out:
        out.write("\\n".join(imported | data))
if "".join(sys.orig_argv[2:3]).startswith("stages."):
    atexit.register(record)
"""


@pytest.fixture(scope="session")
def unbroken(tmp_path_factory):
    """A project that has run without interruption. Tests work on copies of it."""
    project = small_project(tmp_path_factory.mktemp("unbroken"))
    (project / "used").mkdir()
    (project / "used/sitecustomize.py").write_text(RECORD_USED_FILES)
    command(project, "dvc", "repro", PYTHONPATH="used")
    return project
