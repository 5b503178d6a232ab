"""The flags that change which tests `test` runs, when it stops, and how it ends."""
import json

import pytest

from harness import run
from suites import bless, by_name, copying, gate, picture, write_suite, write_tests


@pytest.mark.parametrize("suite, words", [
    ("tests: [", []),
    ("tests: [{name: t, run: ./not-built}]", []),
    ("tests: [{name: t, images: 'built/*.png'}]", []),
    ("tests: [{name: t, run: 'true', skip: true}]", []),
    ("tests: [{name: t, run: 'true'}]", ["absent"]),
    ("tests: [{name: t, run: 'true'}]", ["-c", "absent.yml"]),
    ("tests: [{name: t, run: 'true'}]", ["--tolerence", "2"]),
])
def test_bisect_skips_a_revision_that_cannot_be_checked(suite, words):
    write_suite(suite)
    said = run("test", *words, expect=2).stderr
    assert run("test", *words, "--bisect", expect=125).stderr == said
    assert not json.loads(run("test", "--bisect", "--json", *words, expect=125).stdout)["passed"]


def test_bisect_leaves_a_pass_and_a_failure_as_they_are():
    picture("source.png")
    write_tests(copying())
    bless()
    gate("--bisect", expect=0)
    picture("source.png", 2)
    assert by_name(gate("--bisect", expect=1))["t/image"]["rerun"] == "pixinspect test t"
