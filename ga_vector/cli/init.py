"""`init`: a project folder to start from."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from ga_vector.core.errors import InputError
from ga_vector.core.wording import counted

# pyproject.toml copies the same three into a wheel, under `starter`.
STARTER = ("config", "configs", "client.py")


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder to write into.")],
) -> None:
    """Write config/, configs/ and client.py into DIR. No file is ever overwritten."""
    from ga_vector.views.words import command_line, printable

    written = 0
    for name, content in _starter_files():
        target = folder / name
        try:
            if not target.exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                with target.open("xb") as file:
                    file.write(content)
                written += 1
            elif target.read_bytes() != content:
                typer.echo(
                    printable(f"Kept your own {target}. Move it away to get the bundled one.")
                )
        except OSError as error:
            raise InputError(f"Cannot write {target}: {error.strerror}.") from None
    typer.echo(
        f"Wrote {counted(written, 'file')} in {printable(str(folder.resolve()))}.\n"
        "Describe your problem in config/problem.yaml, or try the mock as it is:\n\n"
        f"  cd {printable(command_line(folder))}\n"
        "  ga-vector --config configs/sbx.yaml"
    )


def _starter_files() -> Iterator[tuple[Path, bytes]]:
    package = Path(__file__).parents[1]
    root = package / "starter" if (package / "starter").is_dir() else package.parent
    for name in STARTER:
        for path in [root / name, *sorted((root / name).rglob("*"))]:
            if path.is_file() and "__pycache__" not in path.parts:
                yield path.relative_to(root), path.read_bytes()
