import pytest

from harness import FLAVOUR, need


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    """Each test runs in an empty directory, so that it can use plain relative names."""
    monkeypatch.chdir(tmp_path)


def pytest_runtest_setup(item):
    mark = item.get_closest_marker("uninstrumented")
    if mark and FLAVOUR:
        pytest.skip(f"not in the {FLAVOUR} build: {mark.args[0]}")
    for mark in item.iter_markers("needs"):
        need(mark.args[0])
