import pytest

from ga_vector.inputs.history import History


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("history") / "old.log"


@pytest.fixture(scope="module")
def history(file):
    def history(content, genes=4, names=("train", "validation"), **options):
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return History(file, genes, names, lambda vectors: abs(vectors) <= 10, **options)

    return history


@pytest.fixture(scope="module")
def read(history):
    def read(*arguments, **options):
        log = history(*arguments, **options)
        return log.vectors.tolist(), log.errors.tolist()

    return read
