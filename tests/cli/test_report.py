"""The report's files and the review server. tests/browser/ tests the page itself."""
import base64
import json
import re
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest

from harness import TOOL, load, noise, run, save
from reviews import offered_command, serving


def planes_in(script):
    """Undoes the packing, independently of the page's own code."""
    listed = script[script.rindex('"planes":['):]
    items = [json.loads(item) for item in re.findall(r'^(\{"name".*\}),$', listed, re.M)]
    planes, differences = {}, {}
    for shape in (item for item in items if "width" in item):
        name, height = shape["name"], shape["height"]
        data = np.frombuffer(zlib.decompress(b"".join(
            base64.b64decode(item.get("data", "")) for item in items if item["name"] == name)),
            np.uint8)
        rows = differences[name] = data[:-height].reshape(height, -1).copy()
        for y in np.flatnonzero(data[-height:]):
            rows[y] += differences["golden"][y]
        spread = rows.cumsum(axis=0, dtype=np.uint8).reshape(height, -1, shape["width"])
        planes[name] = spread.transpose(0, 2, 1).reshape(height, -1)
    return planes


def write_trees():
    golden = noise(41, 30, 4)
    changed = golden.copy()
    changed[7, 33, 0] ^= 128
    for name, actual in ("changed", changed), ("same", golden), ("smaller", golden[:9, :5]):
        save(f"actual/{name}.png", actual)
        save(f"golden/{name}.png", golden)
    run("diff", "actual", "golden", "-o", "out", expect=1)


def data_folder():
    [folder] = [path for path in Path("out/pixinspect-report").iterdir() if path.is_dir()]
    return folder


@pytest.mark.valgrind
def test_a_pair_holds_the_true_samples_and_what_is_left_out():
    actual, golden = noise(301, 260, 4, seed=1), noise(301, 260, 4, seed=2)
    run("diff", save("a.png", actual), save("g.png", golden), "--ignore", "2,3,4,5",
        "--report", "r.html", expect=1)
    planes = planes_in(Path("r.html").read_text())
    assert np.array_equal(planes["actual"].reshape(actual.shape), actual)
    assert np.array_equal(planes["golden"].reshape(golden.shape), golden)
    assert planes["excluded"].sum() == planes["excluded"][3:8, 2:6].sum() == 20


def test_an_image_costs_the_page_little_if_it_is_like_its_golden_or_blank():
    golden = noise(200, 100, 4)
    spotted = golden.copy()
    spotted[50, 50] ^= 1
    pages = {"spotted": spotted, "blank": golden * 0, "taller": np.vstack([golden, golden[-1:]])}
    for name, actual in pages.items():
        save(f"actual/{name}.png", actual), save(f"golden/{name}.png", golden)
    run("diff", "actual", "golden", "-o", "out", expect=1)
    for index, name in enumerate(sorted(pages)):
        script = (data_folder() / f"{index}.js").read_text()
        assert planes_in(script)["actual"].tobytes() == pages[name].tobytes()
        assert len(script) < 1.5 * golden.size


@pytest.mark.valgrind
def test_an_image_that_turns_out_damaged_is_left_out_and_the_other_stays_whole():
    actual = noise(300, 300, 4)
    save("actual/a.png", actual), save("golden/a.png", actual ^ np.uint8([1, 0, 0, 0]))
    run("diff", "actual", "golden", "-o", "out", expect=1)
    copy = Path("out/pixinspect-files/golden/a.png")
    copy.write_bytes(copy.read_bytes()[:-5000])
    with reviewing() as review:
        script = review.ask(f"{review.base}pixinspect-report/0.js?run={review.run_name()}")[1]
    planes = planes_in(script.decode())
    assert list(planes) == ["actual"] and planes["actual"].tobytes() == actual.tobytes()
    assert re.search(rb'"problems":\["[^"]*golden/a.png: [^"]*"\]', script)


def test_merge_makes_the_pages_samples_again_from_the_images():
    write_trees()
    for script in data_folder().glob("*.js"):
        script.unlink()
    Path("out").rename("download")
    run("merge", "download", "-o", "out", expect=1)
    planes = planes_in((data_folder() / "0.js").read_text())
    assert planes["actual"].tobytes() == load("actual/changed.png").tobytes()


def test_a_piped_image_is_in_the_report():
    actual = noise(8, 8, 4)
    with subprocess.Popen(["cat", save("a.png", actual)], stdout=subprocess.PIPE) as source:
        run("diff", "/dev/stdin", "a.png", "--report", "r.html", stdin=source.stdout, expect=0)
    assert planes_in(Path("r.html").read_text())["actual"].tobytes() == actual.tobytes()


def test_a_report_that_cannot_be_written_is_an_error():
    image = save("a.png", noise(4, 4))
    assert "r.html" in run("diff", image, image, "--report", "a.png/r.html", expect=2).stderr
    run("diff", image, image, "--report", "/dev/full", expect=2)
    run("diff", image, image, "--report", image, expect=2)
    assert np.array_equal(load(image, "RGB"), noise(4, 4))


def test_only_failures_cost_files_and_a_thumbnail_keeps_one_changed_pixel():
    write_trees()
    names = sorted(path.name for path in data_folder().iterdir())
    assert names == ["0.js", "0.png", "2.js", "2.png"]
    difference = load(data_folder() / "0.png")[:, 288:].astype(int)
    rows, columns = np.nonzero(difference[..., 0] != difference[..., 2])
    middle = columns.mean() / 144, rows.mean() / 108
    assert middle == pytest.approx((33.5 / 41, 7.5 / 30), abs=.03)


@pytest.mark.parametrize("shape, around, shown", [
    ([0, 0, 0, 255], [0, 0, 0, 0], [{0}, {130, 150}]),
    ([255, 255, 255, 255], [255, 255, 255, 0], [{255}, {130, 150}]),
    ([200, 0, 0, 0], [9, 0, 0, 0], [{200}, {9}])])
def test_a_thumbnail_shows_a_shape_whether_its_alpha_or_its_colour_makes_it(shape, around, shown):
    image = np.full((108, 144, 4), around, np.uint8)
    image[:, :72] = shape
    save("actual/new.png", image), Path("golden").mkdir()
    run("diff", "actual", "golden", "-o", "out", expect=1)
    red = load(data_folder() / "0.png")[:, 144:288, 0]
    assert [set(red[:, :72].flat), set(red[:, 72:].flat)] == shown


def test_the_http_library_is_not_loaded_at_start():
    needed = subprocess.check_output(["readelf", "--dynamic", TOOL], text=True)
    assert "libjansson" in needed and "microhttpd" not in needed


def reviewing(*words):
    return serving("--from", "out", "--goldens", "golden", *words)


def test_a_pages_command_approves_only_the_images_that_it_showed():
    write_trees()
    command = offered_command(Path("out/report.html").read_text())
    save("actual/changed.png", noise(5, 5))
    run("diff", "actual", "golden", "-o", "out")
    assert "other images" in run(*command, "changed", expect=2).stderr
    run(*offered_command(Path("out/report.html").read_text()), "changed", expect=0)


def test_a_pages_command_does_not_take_as_noise_what_it_showed_as_structure():
    save("actual/a.png", np.full((32, 32, 3), 200, np.uint8))
    save("golden/a.png", np.full((32, 32, 3), 20, np.uint8))
    assert "structure" in run("diff", "actual", "golden", "-o", "out", expect=1).stdout
    command = offered_command(Path("out/report.html").read_text())
    near = load("actual/a.png", "RGB").copy()
    near[5, 5] += 1
    save("golden/a.png", near)
    assert "noise" in run("diff", "actual", "golden", "-o", "out", expect=1).stdout
    assert "reload the report" in run(*command, "--only", "noise", expect=2).stderr


def test_reviews_command_has_the_reviews_own_options():
    write_trees()
    with reviewing("--allow-blank") as review:
        command = offered_command(review.ask(review.base)[1].decode())
    assert {"--allow-blank", "--from", "out", "--goldens", "golden"} <= set(command)
    run(*command, "changed", expect=0)


def test_review_approves_only_for_its_own_page():
    write_trees()
    before = Path("golden/changed.png").read_bytes()
    with reviewing() as review:
        approve, body = review.base + "approve", review.approval("changed")
        for path in "/", "/approve", f"/{'0' * 32}/approve", review.base[:-2] + "/approve":
            assert review.ask(path)[0] == review.ask(path, body)[0] == 403
        assert review.ask(approve, body, Host="localhost.example")[0] == 403
        assert review.ask(approve, body, Origin="http://example.com")[0] == 403
        assert review.ask(approve)[0] == 405
        for wrong in "{", "[]", review.approval(), review.approval("changed", 1):
            assert review.ask(approve, wrong)[0] == 400
        for wrong in review.approval("*"), json.dumps({"run": "old", "names": ["changed"]}):
            assert review.ask(approve, wrong)[0] == 409
        assert Path("golden/changed.png").read_bytes() == before
        assert review.ask(approve, body, Origin=f"http://127.0.0.1:{review.port}")[0] == 200
    assert np.array_equal(load("golden/changed.png"), load("actual/changed.png"))
    assert [each["name"] for each in review.document["approved"]] == ["changed"]


@pytest.mark.valgrind
def test_review_makes_its_own_scripts_and_serves_no_file():
    write_trees()
    script = (data_folder() / "0.js").read_bytes()
    for planted in "out/report.html", data_folder() / "0.js":
        Path(planted).write_text("planted")
    with reviewing() as review:
        query = f"?run={review.run_name()}"
        assert review.ask(f"{review.base}pixinspect-report/0.js{query}") == (200, script)
        assert review.ask(f"{review.base}pixinspect-report/0.png{query}")[1].startswith(b"\x89PNG")
        for path in ("results.json", "pixinspect-report/../results.json", "pixinspect-report/9.js",
                     "pixinspect-report/.js", "pixinspect-report/-1.js"):
            assert review.ask(review.base + path + query)[0] == 404


def test_review_listens_on_loopback_with_a_new_token_each_time():
    write_trees()
    with reviewing() as first, reviewing() as second:
        assert first.base != second.base
        sockets = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
        listening = [row[1] for row in sockets if row[3] == "0A"]
        assert f"0100007F:{first.port:04X}" in listening
        taken = run("review", "--from", "out", "--goldens", "golden", "--port", first.port,
                    expect=2)
        assert "already in use" in taken.stderr


def test_review_without_results_says_so():
    Path("golden").mkdir()
    assert "results.json" in run("review", "--goldens", "golden", expect=2).stderr
