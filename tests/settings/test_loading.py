import json
from pathlib import Path

import pytest

from ga_vector.core.errors import InputError
from ga_vector.settings.loading import load
from ga_vector.settings.run import Settings

PROBLEM = "space:\n  start: [1e-12, 2]\n  bounds: [-10, 10]\nevaluator:\n  url: mock\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("problem.yaml", PROBLEM)


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
    return Path(name)


def extended(text="", *assignments, **sources):
    file = write("run.yaml", f"extends: problem.yaml\n{text}")
    return load(Settings, file, assignments=assignments, **sources)


def test_later_sources_override_earlier_ones_key_by_key():
    flags = {"--budget": ("budget", 7), "--seed": ("seed", None), "--n": ("search.population", 5)}
    settings = extended(
        "seed: 3\nbudget: 5\nspace: {bounds: [-3, 3]}",
        "search.population=6",
        "objective={train: 2e-1}",
        values={"search": {"guide": "none"}, "seconds": 2},
        flags=flags,
    ).settings
    assert (settings.seed, settings.budget, settings.seconds) == (3, 7, 2)
    assert (settings.search.population, settings.search.guide) == (6, "none")
    assert (settings.space.start, settings.space.bounds) == ([1e-12, 2], (-3, 3))
    assert settings.objective.build(["train", "validation"]).weights == (0.2, 1)


@pytest.mark.parametrize(
    ("assignments", "expected"),
    [
        (["pressure=1"], {"kind": "rank", "pool": 5, "pressure": 1}),
        (["kind=rank"], {"kind": "rank", "pool": 5, "pressure": 1.8}),
        (["kind=tournament"], {"kind": "tournament", "size": 2}),
        (["size=4", "kind=tournament"], {"kind": "tournament", "size": 4}),
    ],
)
def test_a_new_kind_replaces_its_section(assignments, expected):
    assignments = [f"search.selection.{text}" for text in assignments]
    settings = extended("search: {selection: {pool: 5}}", *assignments).settings
    assert settings.search.selection.model_dump() == expected


def test_a_kind_may_stand_alone_and_a_section_may_be_empty():
    settings = extended("objective:\nsearch:\n  mutation: proportional").settings
    assert settings.search.mutation.kind == "proportional"


def test_a_kind_that_stands_alone_in_one_assignment_takes_keys_from_the_next():
    settings = extended("", "search.selection=tournament", "search.selection.size=3").settings
    assert settings.search.selection.model_dump() == {"kind": "tournament", "size": 3}


def test_paths_are_relative_to_where_they_were_given(tmp_path):
    write("base/problem.yaml", PROBLEM.replace("[1e-12, 2]", "start.txt"))
    file = write("searches/run.yaml", "extends: ../base/problem.yaml\nspace: {genes: 2}")
    assert load(Settings, file).settings.space.start == tmp_path / "base/start.txt"
    flagged = load(Settings, file, flags={"--start": ("space.start", "mine.txt")})
    assert flagged.settings.space.start == tmp_path / "mine.txt"


def test_stored_settings_come_back_equal_and_take_overrides():
    first = extended("objective: {train: 0.1}\nsearch: {selection: roulette}").settings.loaded()
    stored = json.loads(json.dumps(first.model_dump(mode="json")))
    assert load(Settings, stored=stored).settings.loaded() == first
    second = load(Settings, stored=stored, assignments=["search.selection.kind=rank"]).settings
    assert (second.search.selection.kind, second.objective) == ("rank", first.objective)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("budgte: 5", "run.yaml:2: budgte: unknown key. Did you mean budget?"),
        (
            "search:\n  popluation: 5",
            ":3: search.popluation: unknown key. Did you mean population?",
        ),
        ("population: 5", "Did you mean this? search: {population: …}"),
        ("search.population: 5", "Did you mean this? search: {population: …}"),
        ("evaluator: {quota: 5}", "Did you mean this? evaluator: {daily_quota: …}"),
        ("timeout: 5", "Did you mean this? evaluator: {timeout: …}"),
        ("search: {budget: 5}", "Did you mean budget, with no indent?"),
        ("search: {selection: {size: 3}}", "size: belongs to kind tournament, not rank."),
        ("search: {crossover: {kind: SBX}}", "crossover.kind: unknown kind. Did you mean sbx?"),
        ("search: {selection: roulete}", "selection: cannot be 'roulete'. Did you mean roulette?"),
        ("search: {guide: off}", "search.guide: should be 'auto', 'screen' or 'none', not 'off'."),
        ("search: {guide:none}", "Put a space after the colon."),
        ("search: {generations: 5}", "length is set by budget"),
        ("search: {elitism: 5}", "unknown key. Use one of: population, selection,"),
        ("search: 5", "search: should be a section of keys (population,"),
        ("budget: 0", "budget: should be greater than or equal to 1, not 0."),
        ("budget: 2.5", "budget: should be a whole number, not 2.5."),
        ("budget: true", "budget: should be a number."),
        ("seed:", "seed: should be a whole number, not empty."),
        ("objective: {train: high}", "objective.train: should be a number, not 'high'."),
        ("space: {bounds: 10}", "run.yaml:2: space.bounds: cannot be 10. `[low, high]`"),
        ("space: {bounds: [1]}", "space.bounds: cannot be [1]."),
        ("space: {bounds: [0, .nan]}", "space.bounds: cannot be [0, nan]."),
        ("workers: {processes: 0}", "workers.processes: should be greater than or equal to 1"),
        ("evaluator: {kind: function}", "run.yaml:2: evaluator.function: is missing."),
        ("evaluator: {kind: function, function: 3}", "run.yaml:2: evaluator.function: "),
        ("seed: 1\nseed: 2", 'run.yaml:3: found duplicate key "seed". Keep one'),
        ("search:\n\tguide: none", "run.yaml:3: not valid YAML"),
        ("seed: [1\nbudget: 2", "in what begins on line 2"),
        ("search: &self {guide: *self}", "run.yaml: not valid YAML"),
    ],
)
def test_a_mistake_names_its_place_its_key_and_the_fix(text, message):
    with pytest.raises(InputError) as raised:
        extended(text)
    assert message in str(raised.value)


@pytest.mark.parametrize(
    "text",
    ["evaluator: {key: hush}", "evaluator: {key:hush}", "key: hush: [", "id: hush\nid: hush"],
)
def test_a_secret_put_in_settings_is_not_repeated(text):
    with pytest.raises(InputError) as raised:
        extended(text)
    assert "hush" not in str(raised.value)


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("budget", "--set budget: should be KEY=VALUE"),
        ("eta=2", r"Did you mean search.crossover.eta\?"),
        ("extends=a.yaml", "Use one of: seed,"),
        ("seed=-1", "--set: seed: should be greater"),
    ],
)
def test_a_mistaken_assignment_names_the_flag(assignment, message):
    with pytest.raises(InputError, match=message):
        extended("", assignment)


def test_a_mistake_is_blamed_on_the_file_that_made_it():
    write("problem.yaml", PROBLEM + "objective:\n  trian: 2\n")
    loaded = extended("objective: {validation: 1}")
    message = "problem.yaml:7: objective.trian: unknown key. Did you mean train?"
    with pytest.raises(InputError, match=message), loaded.blame():
        loaded.settings.objective.build(["train", "validation"])
    with pytest.raises(InputError, match=r"^old\.txt: is empty$"), loaded.blame():
        raise InputError("old.txt: is empty")


@pytest.mark.parametrize(
    ("parent", "message"),
    [
        ("extends: run.yaml", "circle, run.yaml → problem.yaml → run.yaml"),
        ("extends: gone.yaml", "problem.yaml:1: extends: there is no file gone.yaml"),
        ("extends: ~gone.yaml", "there is no file ~gone.yaml"),
        ("extends: [a, b]", "should be the path of one settings file"),
        ("[0.5, 1]", "problem.yaml: is not a settings file"),
        ("", "run.yaml: space: is missing"),
    ],
)
def test_a_broken_chain_of_files_is_explained(parent, message):
    write("problem.yaml", parent)
    with pytest.raises(InputError, match=message):
        extended()


@pytest.mark.parametrize("form", ["{{{}}}", "[{}]", "{{<<: [{}]}}"])
def test_aliases_that_multiply_are_refused(form):
    lines = ["level0: &level0 {a: 1}"]
    for level in range(1, 11):
        keys = [f"k{number}: " * (form == "{{{}}}") for number in range(9)]
        aliases = ", ".join(f"{key}*level{level - 1}" for key in keys)
        lines.append(f"level{level}: &level{level} {form.format(aliases)}")
    with pytest.raises(InputError, match=r"run\.yaml: its aliases .* over 2,000,000 characters"):
        extended("\n".join(lines))


def test_an_ordinary_alias_is_read():
    settings = extended("space: {bounds: [&pair [-3, 3], *pair]}").settings
    assert [list(pair) for pair in settings.space.bounds] == [[-3, 3], [-3, 3]]


@pytest.mark.parametrize(
    "value",
    [
        *("!!bool x", "!!int ''", "!!float ''", "!!timestamp x", "!!omap [{a: 1}, {a: 2}]"),
        *("{[a]: 1}", "{[[a]]: 1}", "&a [*a]", r'"\UFFFFFFFF"', "%YAML 1.3\n--- 1"),
        pytest.param("0x" + "f" * 5000, id="long"),
        pytest.param("{a: " * 600, id="deep"),
    ],
)
def test_yaml_that_trips_its_reader_is_a_plain_mistake(value):
    with pytest.raises(InputError, match=r"^--set: budget: "):
        extended("", f"budget={value}")
    with pytest.raises(InputError, match=r"^run\.yaml"):
        extended(f"budget: {value}")


def test_a_key_with_endless_parts_is_refused():
    with pytest.raises(InputError, match="over 20 parts"):
        extended("", "a." * 2000 + "a=1")
