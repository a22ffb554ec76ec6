"""Write the reference in settings.md from the models: `python -m docs.settings_reference`."""

import inspect
import json
from pathlib import Path

from ga_vector.section import Section
from ga_vector.settings.run import Settings
from ga_vector.settings.schema import kind_of, sections

PAGE = Path(__file__).with_name("settings.md")
MARK = "<!-- The rest is written by `python -m docs.settings_reference`. -->\n"


def page():
    """The page with its reference brought up to date."""
    introduction = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
    return introduction + MARK + "".join(describe(Settings, ()))


def describe(model, key):
    kind = kind_of(model)
    yield f"\n### {'.'.join(key) or 'Top level'}{f': {kind}' if kind else ''}\n"
    if key and model.__doc__:
        yield f"\n{one_line(inspect.cleandoc(model.__doc__))}\n"
    fields = {name: field for name, field in model.model_fields.items() if name != "kind"}
    if fields:
        yield "\n| Key | Default | Meaning |\n|---|---|---|\n"
    for name, field in fields.items():
        if not field.description:
            raise ValueError(f"{model.__name__}.{name} needs a docstring.")
        kinds = ", ".join(f"`{kind}`" for kind in sections(field) if kind)
        meaning = one_line(field.description) + (f" Kinds: {kinds}." if kinds else "")
        yield f"| `{name}` | {default(field)} | {meaning} |\n"
    for name, field in fields.items():
        for section in sections(field).values():
            yield from describe(section, (*key, name))


def default(field):
    if field.is_required():
        return "required"
    value = field.get_default(call_default_factory=True)
    if isinstance(value, Section):
        return f"`{kind}`" if (kind := kind_of(type(value))) else "see below"
    if isinstance(value, float):
        return f"`{value:.4g}`"
    return f"`{value if isinstance(value, str | Path) else json.dumps(value)}`"


def one_line(text):
    return " ".join(text.split()).replace("|", "\\|")


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
