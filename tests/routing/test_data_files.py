"""A damaged file of weights or shapes is refused, by name."""

import pytest

from earguard import data


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "weights").mkdir()
    monkeypatch.setattr(data, "_ROOT", tmp_path)
    return tmp_path


@pytest.mark.parametrize("lines", ["", "high,rules", "12", "12,rules\n-3,prompt,rules"])
def test_damaged_weights(folder, lines):
    (folder / "weights/damaged.txt").write_text(lines)
    with pytest.raises(data.DataError, match=r"weights/damaged\.txt: line \d"):
        data.read_weights("damaged")


def test_damaged_shapes(folder):
    (folder / "shapes.toml").write_text('[PARTS]\nrules = "RULES"')
    with pytest.raises(data.DataError, match=r"shapes\.toml.*array"):
        data.read_shapes.__wrapped__()
