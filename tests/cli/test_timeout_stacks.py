"""A timeout shows where each thread was."""
import json
import re

import pytest

from capturing import CLIENTS
from harness import run
from suites import OUT, write_tests


@pytest.mark.needs("SYMBOLS")
def test_each_thread_of_each_process_is_shown_or_the_reason_why_not():
    words = ["sh", "-c", f"{CLIENTS / 'varying'} traced-child hang; exit"]
    write_tests({"name": "captured", "capture": words, "frames": 0, "xvfb": "never"},
                {"name": "run", "run": words}, defaults={"timeout": 4})
    text = run("test", "-j", 2, expect=1).stdout
    for result in json.loads((OUT / "results.json").read_text())["results"]:
        assert result["status"] == "timed-out" and "ptrace was refused" in result["threads_problem"]
        calls = [(thread["name"], [call.get("function", "") for call in thread["stack"]])
                 for thread in result["threads"]]
        assert sorted(name for name, _ in calls) == [*["loader"] * 3, "sh", *["varying"] * 3]
        assert all("game::wait_for_ever(int)" in functions
                   for name, functions in calls if name == "loader")
        assert sum("hang()" in functions and "main" in functions for _, functions in calls) == 1
    assert text.count("thread loader, and 2 more with the same stack:") == 2
    assert re.search(r"main thread of varying:\n(.*\n){1,4} +by hang\(\) \(.*varying.cpp:\d+\)",
                     text)
    assert "ptrace was refused" in (OUT / "junit.xml").read_text()
