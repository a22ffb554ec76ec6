import pytest

from ga_vector.assembly.spaces import build_space
from ga_vector.core.errors import InputError
from ga_vector.settings.search import SearchSettings
from ga_vector.settings.vector import VectorSettings


def loaded(**values):
    return VectorSettings(**{"bounds": (-10, 10), **values}).loaded()


@pytest.mark.parametrize(
    ("values", "start"),
    [
        ({"start": [1, 2]}, [[1, 2]]),
        ({"start": [[1, 2], [3, 4]], "genes": 2}, [[1, 2], [3, 4]]),
        ({"genes": 3}, [[0, 0, 0]]),
        ({"bounds": [(-1, 1), (2, 4), (5, 5)]}, [[0, 3, 5]]),
    ],
)
def test_a_loaded_start_is_a_list_of_vectors(values, start):
    settings = loaded(**values)
    assert settings.start == start
    assert settings.loaded() == settings
    assert build_space(settings, SearchSettings()).starts.tolist() == start


def test_a_file_is_no_longer_needed_once_loaded(tmp_path):
    (tmp_path / "start.txt").write_text("[0,0,0]")
    assert repr(loaded(start=tmp_path / "start.txt").start) == "[[0.0, 0.0, 0.0]]"


def test_a_whole_log_is_not_paid_for_as_starts():
    settings = loaded(start=[[gene / 100] for gene in range(101)])
    with pytest.raises(InputError, match="101 vectors, and each would cost a query"):
        build_space(settings, SearchSettings())
    assert len(build_space(settings, SearchSettings(population=101)).starts) == 101


def test_a_server_start_waits_to_be_fetched_but_its_bounds_are_checked():
    assert loaded(start="server").start == "server"
    with pytest.raises(InputError, match="low above high"):
        loaded(start="server", bounds=(1, -1))


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({}, "space.genes: is missing"),
        ({"start": []}, "space.start: has 0 genes"),
        ({"start": [0] * 10_001}, "from 1 to 10,000"),
        ({"start": [[1, 2], [3]]}, "differ in length"),
        ({"start": [1, 2], "genes": 3}, "has 2 genes, but space.genes is 3"),
        ({"start": [1, 2], "bounds": [(0, 5)]}, "has 2 genes, but .*space.bounds"),
        ({"genes": 2, "bounds": [(0, 5)]}, "space.bounds: has 1 pairs"),
        ({"genes": 2, "bounds": []}, "space.bounds: is empty"),
        ({"bounds": [(0, 1), (1, 0)]}, "for gene 1, has low above high"),
        ({"genes": 1, "bounds": (-1e308, 1e308)}, "too wide"),
        ({"start": [[1, 2], [3, 11]]}, r"vector 2: gene 1 is 11.0, outside its bounds \[-10, 10\]"),
    ],
)
def test_a_space_that_cannot_be_searched_is_refused(values, message):
    with pytest.raises(InputError, match=message):
        loaded(**values)


@pytest.mark.parametrize(("gene", "message"), [("-12", "is -12.0, outside"), ("nan", "is empty")])
def test_a_bad_gene_in_a_file_is_named_with_its_line(tmp_path, gene, message):
    (tmp_path / "start.txt").write_text(f"[1.5, 2]\n\n[{gene}, 2]")
    with pytest.raises(InputError, match=f"start.txt: line 3: gene 0 {message}"):
        loaded(start=tmp_path / "start.txt")
