"""One ledger takes in every journal and older ledger: nothing lost, nothing counted twice."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from ga_vector.store.ledger import allowances
from tests.support.dumps import thaw
from tests.support.runs import KEY, begin, new_user, resume, scaled

# The dumped ledger has two requests and answers more than the dumped journal, from another run.
IN_JOURNAL, IN_LEDGER = (7, 6), (9, 6)


@pytest.fixture
def merge(cli, home, monkeypatch):
    def merge(*runs):
        """The requests, and the answers that can be reused, in the ledger afterwards."""
        monkeypatch.setenv("GA_VECTOR_HOME", str(home))
        assert cli(f"merge {' '.join(map(str, runs))}")[0] == 0
        with closing(sqlite3.connect(home / "ledger.sqlite")) as ledger:
            tables = "requests", "answers WHERE set_aside IS NULL"
            return tuple(ledger.execute(f"SELECT count(*) FROM {x}").fetchone()[0] for x in tables)

    return merge


@pytest.mark.parametrize("order", [("alone", "both"), ("both", "alone"), ("both", "copy")])
def test_a_journal_and_a_ledger_of_version_1_count_once_in_any_order(
    tmp_path, server, merge, order
):
    thaw(1, tmp_path / "both", server.url)
    shutil.copytree(tmp_path / "both", tmp_path / "copy")
    shutil.copytree(tmp_path / "both" / "run", tmp_path / "alone" / "run")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.sqlite")}
    first, second = (tmp_path / name / "run" for name in order)

    assert merge(first) == (IN_JOURNAL if order[0] == "alone" else IN_LEDGER)
    assert merge(second) == merge(first, second) == IN_LEDGER
    assert {path: path.read_bytes() for path in before} == before
    assert not server.vectors


def test_a_ledger_of_version_1_may_itself_become_the_users(tmp_path, server, monkeypatch):
    thaw(1, tmp_path, server.url)
    monkeypatch.setenv("GA_VECTOR_HOME", str(tmp_path))
    assert resume(tmp_path / "run", budget=10).quota_left == 200 - 9 - 3


def test_an_old_ledger_counts_for_any_run_beside_it_under_its_own_key(
    tmp_path, server, monkeypatch
):
    thaw(1, tmp_path, server.url)
    assert begin(tmp_path / "a", server.url, budget=1).quota_left == 200 - 9 - 1
    monkeypatch.setenv("GA_VECTOR_KEY", "another")
    stranger = begin(tmp_path / "b", server.url, budget=1)
    assert (stranger.quota_left, stranger.reused) == (199, 0)


def test_what_an_old_release_spends_later_is_taken_in_too(tmp_path, server, merge):
    thaw(1, tmp_path, server.url)
    merge(tmp_path / "run")
    with closing(sqlite3.connect(tmp_path / "ledger.sqlite")) as ledger, ledger:
        ledger.execute(
            "INSERT INTO requests SELECT NULL, 1, max(time) + 1, NULL, NULL FROM requests"
        )
    assert merge(tmp_path / "run") == (10, 6)


def elsewhere(folder, url, home):
    return begin(folder.parent.parent / "there" / "b", url, evaluator__daily_quota=8)


def by_another_name(folder, url, home):
    url = url.replace("127.0.0.1", "localhost")
    return begin(folder.with_name("b"), url, evaluator__daily_quota=8)


def from_a_copy(folder, url, home):
    return resume(shutil.copytree(folder, folder.parent.parent / "there" / "a"))


def with_no_ledger(folder, url, home):
    shutil.rmtree(home)
    return resume(folder)


def with_an_empty_ledger(folder, url, home):
    (home / "ledger.sqlite").write_bytes(b"")
    return resume(folder)


def beside_it_with_no_ledger(folder, url, home):
    shutil.rmtree(home)
    return begin(folder.with_name("b"), url, evaluator__daily_quota=8)


@pytest.mark.parametrize(
    "again",
    [
        elsewhere,
        by_another_name,
        from_a_copy,
        with_no_ledger,
        with_an_empty_ledger,
        beside_it_with_no_ledger,
    ],
)
def test_a_spent_quota_stays_spent(tmp_path, server, home, again):
    begin(tmp_path / "here" / "a", server.url, evaluator__daily_quota=8)
    assert again(tmp_path / "here" / "a", server.url, home).stop == "quota"
    assert (
        [each.used for each in allowances(home / "ledger.sqlite")] == [len(server.vectors)] == [8]
    )


def test_a_teammate_with_the_same_seed_has_spent_the_quota_too(
    tmp_path, server, merge, monkeypatch
):
    begin(tmp_path / "mine" / "a", server.url, budget=6)
    new_user(monkeypatch, tmp_path)
    begin(tmp_path / "theirs" / "a", server.url, budget=11)

    assert merge(tmp_path / "theirs" / "a") == merge(*tmp_path.glob("*/a")) == (17, 10)
    outcome = begin(tmp_path / "mine" / "b", server.url, budget=2)
    assert (outcome.reused, outcome.quota_left) == (10, 200 - 19)


def test_copies_that_went_on_apart_count_their_common_past_once(
    tmp_path, server, merge, monkeypatch
):
    begin(tmp_path / "mine" / "a", server.url, budget=6)
    theirs = shutil.copytree(tmp_path / "mine" / "a", tmp_path / "theirs" / "a")
    resume(tmp_path / "mine" / "a", budget=9)
    new_user(monkeypatch, tmp_path)
    resume(theirs, budget=13)
    assert merge(theirs) == (len(server.vectors), len(set(server.vectors)))


def test_a_teammates_verdict_replaces_a_wrong_answer(tmp_path, server, merge, monkeypatch):
    server.script = lambda number, vector: "[0, 0]" if number == 4 else None
    begin(tmp_path / "mine" / "a", server.url, evaluator__daily_quota=5)
    theirs = shutil.copytree(tmp_path / "mine" / "a", tmp_path / "theirs" / "a")
    new_user(monkeypatch, tmp_path)
    resume(theirs, budget=9, evaluator__daily_quota=99)
    merge(theirs)

    outcome = begin(tmp_path / "mine" / "b", server.url, budget=1)
    assert (outcome.reused, outcome.doubted) == (5, None)


def test_merged_answers_are_checked_before_a_run_that_checked_others_reuses_them(
    tmp_path, server, merge, monkeypatch, home
):
    server.script = scaled(0.5)
    new_user(monkeypatch, tmp_path)
    begin(tmp_path / "theirs" / "a", server.url, budget=30, space__start=[4, 4, 4])
    server.script = None
    merge(tmp_path / "theirs" / "a")

    assert begin(tmp_path / "mine" / "a", server.url, budget=6, space__start=[4, 4, 4]).reused <= 1


def test_each_key_is_charged_its_own_part_of_a_run(tmp_path, server, merge, cli, monkeypatch):
    new_user(monkeypatch, tmp_path)
    begin(tmp_path / "a", server.url, budget=6)
    monkeypatch.setenv("GA_VECTOR_KEY", "the second key")
    resume(tmp_path / "a", budget=10)
    assert merge(tmp_path / "a")[0] == 4

    monkeypatch.setenv("GA_VECTOR_KEY", "a third key")
    status, _, err = cli(f"merge {tmp_path / 'a'}")
    assert (status, "another key" in err) == (2, True)
    monkeypatch.setenv("GA_VECTOR_KEY", KEY)
    assert merge(tmp_path / "a")[0] == 10


def test_merge_says_what_it_took_and_passes_over_what_was_free(tmp_path, server, cli, monkeypatch):
    begin(tmp_path / "runs" / "paid", server.url, budget=6)
    begin(tmp_path / "runs" / "mock", "mock", budget=1, space__start=[0] * 11)
    new_user(monkeypatch, tmp_path)
    status, out, _ = cli(f"merge {tmp_path}/runs/mock {tmp_path}/runs/paid")

    assert (status, len(server.vectors)) == (0, 6)
    for words in "paid for nothing", "5 answers and 6 requests", "194 of 200 left":
        assert words in out
    assert cli(f"merge {tmp_path}/nowhere")[0] == 2


def test_a_damaged_neighbour_stops_no_run(tmp_path, server):
    (tmp_path / "bad").mkdir()
    (tmp_path / "bad" / "journal.sqlite").write_text("damaged" * 99)
    assert begin(tmp_path / "a", server.url, budget=2).queries == 2
