"""What `review` makes of the goldens as they are now, and how it deletes one."""
import json
from pathlib import Path

import pytest

from harness import noise, run, save
from reviews import serving

OLD, NEW, MOVED, GONE, OTHER = (noise(9, 7, seed=seed) for seed in range(1, 6))


def write_run(kind):
    """Gives the words with which `approve` and `review` find it."""
    for name, actual, golden in (("changed", NEW, OLD), ("now", MOVED, None),
                                 ("before", None, MOVED), ("gone", None, GONE)):
        for folder, pixels in ("shots/t", actual), ("goldens/t", golden):
            if pixels is not None:
                save(f"{folder}/{name}.png", pixels)
    if kind == "trees":
        run("diff", "shots", "goldens", "-o", "out", expect=1)
        return "--from", "out", "--goldens", "goldens"
    Path("pixinspect.yml").write_text("tests:\n  - {name: t, images: shots/t}")
    run("test", expect=1)
    return ()


EACH_KIND = pytest.mark.parametrize("kind", ["suite", "trees"])


@pytest.mark.valgrind
@EACH_KIND
def test_decisions_follow_the_goldens(kind):
    words = write_run(kind)
    with serving(*words) as review:
        assert review.decisions() == {}
        run("approve", *words, "--all", expect=0)
        renamed = {"t/now": "approved", "t/before": "removed"}
        assert review.decisions() == {"t/changed": "approved", **renamed}
        for pixels in OLD, OTHER:
            save("goldens/t/changed.png", pixels)
            assert review.decisions() == renamed
        save("goldens/t/changed.png", NEW)
        assert review.decisions() == {"t/changed": "approved", **renamed}
        Path("goldens").rename("elsewhere")
        assert review.decisions() == {}


def test_an_added_alternative_counts_as_approved():
    write_run("suite")
    run("approve", "--add", "t/changed", expect=0)
    with serving() as review:
        assert review.decisions() == {"t/changed": "approved"}


@EACH_KIND
def test_only_a_missing_golden_that_was_seen_is_deleted(kind):
    with serving("--allow-blank", *write_run(kind)) as review:
        approve, golden = review.base + "approve", Path("goldens/t/gone.png")
        removal, seen = review.approval("t/gone", remove=True), golden.read_bytes()
        assert review.ask(approve, removal, Origin="http://example.com")[0] == 403
        both = review.approval("t/gone", remove=True, known_wrong=True)
        assert review.ask(approve, both)[0] == 400
        for wrong in (review.approval("t/changed", remove=True), review.approval("t", remove=True),
                      json.dumps({"run": "old", "names": ["t/gone"], "remove": True})):
            assert review.ask(approve, wrong)[0] == 409
        save(golden, OTHER)
        assert b"has changed since the run" in review.ask(approve, removal)[1]
        golden.write_bytes(seen)
        assert review.ask(approve, removal)[0] == 200
        assert review.decisions() == {"t/gone": "removed"}
    assert sorted(path.stem for path in golden.parent.iterdir()) == ["before", "changed"]


def test_decisions_are_not_given_for_a_replaced_run():
    write_run("suite")
    with serving() as review:
        address = f"{review.base}decisions?run={review.run_name()}"
        assert json.loads(review.ask(address)[1]) == []
        run("test", expect=1)
        assert json.loads(review.ask(address)[1]) is None
