from contextlib import contextmanager

import numpy as np
import pytest

from ga_vector.core.account import DAY, HOUR, Account, Quota
from ga_vector.core.errors import InputError
from ga_vector.store.ledger import Ledger, allowances


@contextmanager
def account(folder, question=""):
    account = Account("http://server", "key", Quota(5), question=question)
    with Ledger.open(folder / "ledger.sqlite", account) as ledger:
        yield ledger


def test_equal_numbers_are_one_candidate_and_neighbours_are_not(tmp_path):
    with account(tmp_path) as ledger:
        ledger.answers.keep("run", np.array([1.0, -0.0]), np.array([7.0]))

        for same in np.array([1.0, 0.0]), np.array([1, 0], np.uint8):
            assert ledger.answers.recall(same).errors.tolist() == [7]
        assert ledger.answers.recall(np.array([1.0, 5e-324])) is None


def test_questions_share_a_quota_but_no_answers(tmp_path):
    with account(tmp_path, "one") as ledger, ledger.transaction():
        ledger.release(ledger.charge("run", np.ones(2))[0])
        ledger.answers.keep("run", np.ones(2), np.ones(1))
    with account(tmp_path, "another") as ledger:
        assert ledger.answers.recall(np.ones(2)) is None
    assert [each.left for each in allowances(tmp_path / "ledger.sqlite")] == [4]


def test_a_claim_lasts_as_long_as_its_holder(tmp_path):
    with account(tmp_path) as listener:
        with account(tmp_path) as holder:
            with holder.transaction():
                holder.charge("run", np.ones(2))
            with listener.transaction():
                assert listener.is_claimed(np.ones(2))
        assert not listener.is_claimed(np.ones(2))
        assert listener.allowance().used == 1


@pytest.mark.parametrize(("name", "level"), [("ledger.sqlite", 2), ("mock-ledger.sqlite", 1)])
def test_only_the_mocks_ledger_skips_syncs(tmp_path, monkeypatch, name, level):
    monkeypatch.setattr("ga_vector.store.database.is_local", lambda path: True)
    with Ledger.open(tmp_path / name, Account("server", "key")) as ledger:
        assert ledger._database.value("PRAGMA synchronous") == level


def test_a_damaged_ledger_is_never_started_afresh(tmp_path):
    (tmp_path / "ledger.sqlite").write_text("damaged" * 99)
    with pytest.raises(InputError, match=r"ledger\.sqlite"), account(tmp_path):
        pass
    assert (tmp_path / "ledger.sqlite").read_text() == "damaged" * 99


@pytest.mark.parametrize(("hour", "frees"), [(18.4, 18.5), (18.6, 42.5), (0, 18.5)])
def test_a_request_counts_until_the_next_reset(hour, frees):
    quota, midnight = Quota(1, reset_hour=18.5), 20_000 * DAY
    requested, expiry = midnight + hour * HOUR, midnight + frees * HOUR

    assert quota.expiry(requested) == pytest.approx(expiry, abs=1e-3)
    assert quota.counted_since(expiry - 1) < requested < quota.counted_since(expiry + 1)


def test_on_a_coarse_clock_each_request_still_has_a_time_of_its_own(tmp_path, monkeypatch):
    monkeypatch.setattr("time.time", lambda: 2e9)
    with account(tmp_path) as ledger, ledger.transaction():
        assert len({ledger.charge("run", None)[1] for _ in range(3)}) == 3
