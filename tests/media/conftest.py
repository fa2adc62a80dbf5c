import pytest

from tests.support.pictures import picture_bytes, read


@pytest.fixture
def photo(tmp_path):
    """Writes a picture with files beside it, and reads its metadata and warnings."""

    def make(beside=None, name="a.jpg", **options):
        for file, data in {name: picture_bytes(name.rpartition(".")[2], **options), **(beside or {})}.items():
            (tmp_path / file).parent.mkdir(exist_ok=True)
            (tmp_path / file).write_bytes(data)
        return read(tmp_path / name)

    return make
