"""Finding a user's function by its `module:function` name."""

import os
import sys
from collections.abc import Callable
from importlib import import_module, invalidate_caches
from operator import attrgetter
from pathlib import Path
from traceback import extract_tb
from types import ModuleType
from typing import Annotated, Any

from pydantic import AfterValidator, PlainSerializer

from ga_vector.core.errors import InputError
from ga_vector.core.secrets import masked
from ga_vector.section import FilePath


def import_function(reference: Path | str) -> Callable[..., Any]:
    """The function of `[folder/]module[.py]:function`.

    The module is looked for in that folder, then in the working folder, then among those installed.
    """
    reference = _anchor(Path(reference))
    module_name, function_name = split(reference)
    module = _import(module_name, reference)
    try:
        function: Callable[..., Any] = attrgetter(function_name)(module)
    except AttributeError:
        raise InputError(f"{reference.name}: {module!r} has no {function_name}.") from None
    if not callable(function):
        raise InputError(f"{reference.name}: {function_name} is not a function.")
    return function


def forget_modules(reference: Path) -> None:
    """Make the next import read the user's files again, as a worker that outlives runs must."""
    folder = _anchor(reference).parent
    for name, module in sys.modules.copy().items():
        top, file = name.partition(".")[0], Path(getattr(module, "__file__", None) or "/")
        if top != "ga_vector" and (file == folder / f"{top}.py" or folder / top in file.parents):
            del sys.modules[name]


def describe(error: BaseException) -> str:
    """What a user's code raised, and where, with any key masked."""
    not_theirs = "<frozen", f"{Path(__file__).parents[1]}{os.sep}"
    trace = extract_tb(error.__traceback__)
    frames = [frame for frame in trace if not frame.filename.startswith(not_theirs)]
    text = f"{type(error).__name__}: {masked(str(error))}".removesuffix(": ")
    if isinstance(error, SyntaxError) or not frames:
        return text
    return f"{text} ({Path(frames[-1].filename).name}, line {frames[-1].lineno})"


def source_file(reference: Path) -> Path | None:
    """The user's own file that holds the function; None if its module is an installed one."""
    return _file_in(_anchor(reference).parent, split(reference)[0])


def split(reference: Path) -> tuple[str, str]:
    """The names of the module and of the function."""
    module, _, function = reference.name.partition(":")
    if not module or not function or module.startswith("."):
        raise InputError(f"{reference.name!r} should be module:function, as in model:loss.")
    return module.removesuffix(".py"), function


def _checked(reference: Path) -> Path:
    split(reference)
    return reference


def _file_in(folder: Path, module: str) -> Path | None:
    stem = folder.joinpath(*module.split("."))
    return next(filter(Path.is_file, (stem / "__init__.py", stem.with_suffix(".py"))), None)


def _anchor(reference: Path) -> Path:
    """The reference with its module's folder, so that a resumed run or a worker finds it too."""
    module, _ = split(reference)
    for folder in (reference.parent.resolve(), Path.cwd()):
        if _file_in(folder, module):
            return folder / reference.name
    return reference


def _import(name: str, reference: Path) -> ModuleType:
    folder = reference.parent
    local = _file_in(folder, name)
    if local and str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    invalidate_caches()
    try:
        module = import_module(name)
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{name}.".startswith(f"{error.name}."):
            raise InputError(
                f"{reference.name}: there is no module {name} in {folder.resolve()}, in the "
                "working folder, or installed."
            ) from None
        raise InputError(f"{reference.name}: importing {name} raised {describe(error)}.") from None
    if local and folder not in Path(module.__file__ or "/").parents:
        raise InputError(
            f"{reference.name}: the name {name} is taken by {module!r}. Rename the one in {folder}."
        )
    return module


FunctionName = Annotated[
    FilePath, AfterValidator(_checked), PlainSerializer(lambda name: str(_anchor(name)), str)
]
"""A setting that names a function. It is saved with the folder in which its module was found."""
