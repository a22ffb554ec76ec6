import sys

import pytest
from pydantic import TypeAdapter

from ga_vector.core.errors import InputError
from ga_vector.runtime.importer import FunctionName, import_function


@pytest.fixture(autouse=True)
def forget_imports(monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield
    for name in [name for name in sys.modules if name.startswith("users_model")]:
        del sys.modules[name]


def write(path, text="def loss(x):\n    return 2 * x\n"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("users_model.py", "users_model:loss"),
        ("users_model.py", "users_model.py:loss"),
        ("users_model/__init__.py", "users_model:loss"),
        ("users_model/losses.py", "users_model.losses:loss"),
    ],
)
def test_a_module_is_found_in_the_folder_given(tmp_path, file, name):
    write(tmp_path / file)
    assert import_function(tmp_path / name)(4) == 8


def test_an_installed_module_is_found(tmp_path):
    assert import_function(tmp_path / "os:path.basename")("a/b") == "b"


def test_a_setting_remembers_the_working_folder(tmp_path, monkeypatch):
    write(tmp_path / "work" / "users_model.py")
    monkeypatch.chdir(tmp_path / "work")
    saved = TypeAdapter(FunctionName).dump_python(tmp_path / "configs" / "users_model:loss")
    monkeypatch.chdir(tmp_path)
    assert import_function(saved)(4) == 8


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        ("", "users_model", "should be module:function"),
        ("", "users_modle:loss", "there is no module users_modle"),
        ("", "users_model:loss", "has no loss"),
        ("loss = 3", "users_model:loss", "is not a function"),
        ("\nimport absent", "users_model:loss", r"named 'absent' \(users_model.py, line 2\)"),
        ("def loss(:", "users_model:loss", r"SyntaxError.*users_model.py, line 1"),
        ("raise SystemExit(1)", "users_model:loss", "raised SystemExit"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, name, message):
    write(tmp_path / "users_model.py", text)
    with pytest.raises(InputError, match=message):
        import_function(tmp_path / name)


def test_another_module_of_the_same_name_is_never_used(tmp_path):
    write(tmp_path / "json.py", "def loads(x): ...")
    with pytest.raises(InputError, match="the name json is taken"):
        import_function(tmp_path / "json:loads")
