import shutil

import pytest

import judge
from judge.base.identity import code_identity


@pytest.fixture
def package(tmp_path, monkeypatch):
    copy = shutil.copytree(judge.__path__[0], tmp_path / "judge", ignore=shutil.ignore_patterns("*.pyc"))
    monkeypatch.setattr(judge, "__file__", str(copy / "__init__.py"))
    return copy


def test_a_change_to_any_folder_or_kind_of_file_is_another_identity(package):
    (package / "new_layer").mkdir()
    (package / "new_layer/moved.py").touch()
    files = (
        path for path in package.rglob("*.*") if path.parent.name != "templates" and path.name != "py.typed"
    )
    examples = {(path.parent, path.suffix): path for path in files}
    seen = {code_identity()}
    for path in examples.values():
        path.write_bytes(path.read_bytes() + b"\n")
        seen.add(code_identity())
    assert len(seen) == len(examples) + 1


def test_built_files_and_backups_do_not_count(package):
    before = code_identity()
    (package / "sandbox/judge-launcher").write_bytes(b"built elsewhere")
    (package / "__pycache__").mkdir(exist_ok=True)
    (package / "__pycache__/pipeline.cpython-399.pyc").write_bytes(b"compiled")
    (package / "pipeline.py~").write_text("a backup")
    assert code_identity() == before
