import pytest

from ga_vector.core.errors import InputError
from ga_vector.inputs.files import read_table


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "table.csv").write_bytes(text.encode())
        return read_table(tmp_path / "table.csv").tolist()

    return read


@pytest.mark.parametrize(
    "text",
    [
        "1.5,2,1300.5\n4,5,6\n",
        "time,rank,loss\r\n1.5,2,1300.5\r\n\r\n4,5,6",
        "Houses, 2021\n\nsize;age;price\n1,5;2;1300,5\n4;5;6\n;;\nSource: ours",
        "1,5;2;1.300,5\n4;5;6",
        "1.5\t2\t1,300.5\n4\t5\t6",
        ',size,age,price\n0,1.5,2,"1,300.5"\n1,4,5,6',
    ],
)
def test_a_table_however_it_was_saved(read, text):
    assert read(text) == [[1.5, 2, 1300.5], [4, 5, 6]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,kind,b\n1.5,oak,2\n", "line 2 has 'oak'"),
        ("1.5,2,oak\n3.5,4,elm", "line 1 .*'oak'"),
        ("a,b,c\n1.5,2,3\n4,,6", "line 3 has an empty cell"),
        ("a,b,c\n1.5,2,\n4,5,", "line 2 has an empty cell"),
        ("a,b,c\n1.5,2,3\n#REF!,5,6", "line 3 has an empty cell"),
        ("1.5,2,3\n4.5,5\n6,7,8", "line 2 has 2 numbers where 3"),
    ],
)
def test_a_doubtful_table_gets_a_message(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
