"""`approve` and `prune`, and the variants and alternatives of a golden."""
import json
import os
import resource
import shutil
import signal
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageCms, PngImagePlugin

import exrs
import pngs
from harness import ROOT, TOOL, load, noise, run, run_json, save
from suites import (OUT, bless, copying, files_in, gate, picture, shell, statuses, write_tests)

GOLDEN = Path("goldens/t/image.png")


@pytest.fixture(autouse=True)
def suite(in_own_folder):
    picture("source.png")
    write_tests(copying())


def approve(*words, expect=0):
    return run_json("approve", *words, expect=expect)


def actions(document):
    return {entry["name"]: entry["action"] for entry in document["approved"]}


def holds(path, seed):
    return np.array_equal(load(path, "RGB"), noise(12, 8, seed=seed))


def fail_with(seed, *words):
    picture("source.png", seed)
    return gate(*words, expect=1)


@pytest.mark.valgrind
def test_the_reviewed_image_is_stored_from_anywhere_without_rendering():
    bless()
    fail_with(2)
    shutil.move(OUT, "downloaded")
    os.remove("source.png")
    assert approve("--all", "--dry-run", "--from", "downloaded")["approved"] and holds(GOLDEN, 1)
    assert actions(approve("t/image", "--from", "downloaded")) == {"t/image": "replaced"}
    assert holds(GOLDEN, 2) and files_in("goldens") == ["t/image.png"]


def test_only_what_is_named_is_approved_and_the_rest_is_left_alone():
    write_tests(copying("a"), copying("a2"), copying("b"))
    gate(expect=1)
    assert "did you mean" in approve("a", "bb", expect=2)["error"]
    approve(expect=2)
    approve("a", "--all", expect=2)
    assert not Path("goldens").exists()
    assert actions(approve("a")) == {"a/image": "created"}
    before = os.stat("goldens/a/image.png")
    assert actions(approve("a*")) == {"a/image": "unchanged", "a2/image": "created"}
    gate(expect=1)
    assert actions(approve("--all")) == {"b/image": "created"}
    assert actions(approve("a/image")) == {"a/image": "unchanged"}
    after = os.stat("goldens/a/image.png")
    assert (before.st_ino, before.st_mtime_ns) == (after.st_ino, after.st_mtime_ns)


@pytest.mark.parametrize("scene", ["blend-alpha", "filter-linear"])
def test_a_golden_is_nearly_as_small_as_zlib_can_make_it(scene):
    with Image.open(ROOT / f"golden/images/gl/{scene}.png") as small:
        frame = np.array(small.convert("RGB").resize((1280, 720), Image.BICUBIC))
    save("shots/frame.png", frame, compress_level=1)
    save("peer.png", frame, compress_level=9)
    write_tests({"name": "t", "images": "shots"})
    bless()
    np.testing.assert_array_equal(load("goldens/t/frame.png", "RGB"), frame)
    assert os.path.getsize("goldens/t/frame.png") < 1.08 * os.path.getsize("peer.png")


@pytest.mark.uninstrumented("limits the memory")
def test_an_image_is_approved_without_being_held_whole():
    width, height, limit = 8192, 1536, 90 << 20
    packer = zlib.compressobj(1)
    rows = [packer.compress(b"\0" + y.to_bytes(6, "big") * width) for y in range(height)]
    Path("shots").mkdir()
    Path("shots/deep.png").write_bytes(pngs.header(width, height, 16) + pngs.chunk(
        b"IDAT", b"".join(rows) + packer.flush()) + pngs.chunk(b"IEND"))
    write_tests({"name": "t", "images": "shots"})
    gate(expect=1)
    run("approve", "--all", expect=0,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (limit, limit)))
    assert os.path.getsize("goldens/t/deep.png") < os.path.getsize("shots/deep.png")
    run("diff", "shots/deep.png", "goldens/t/deep.png", expect=0)


def test_a_golden_is_well_compressed_and_keeps_its_samples_and_colour_tags():
    ramp = np.dstack([*np.mgrid[:128, :128], np.zeros((128, 128)), np.mgrid[:128, :128][0] // 9])
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    gamma = PngImagePlugin.PngInfo()
    gamma.add(b"gAMA", (100000).to_bytes(4, "big"))
    save("shots/stored.png", ramp, compress_level=0, icc_profile=profile, pnginfo=gamma)
    save("shots/plain.bmp", ramp[:, :, :3])
    save("shots/photo.jpeg", ramp[:, :, :3])
    Image.fromarray(np.arange(4096, dtype=np.uint16).reshape(64, 64) * 13).save("shots/deep.png")
    write_tests({"name": "t", "images": "shots"})
    bless()
    assert files_in("goldens/t") == ["deep.png", "photo.jpg", "plain.png", "stored.png"]
    assert set(statuses(gate(expect=0)).values()) == {"identical"}
    assert os.path.getsize("goldens/t/stored.png") < os.path.getsize("shots/stored.png") / 20
    np.testing.assert_array_equal(load("goldens/t/stored.png"), ramp)
    with Image.open("goldens/t/stored.png") as golden:
        assert (golden.info["icc_profile"], golden.info["gamma"]) == (profile, 1.0)
    assert Path("goldens/t/photo.jpg").read_bytes() == Path("shots/photo.jpeg").read_bytes()


def test_an_exr_is_stored_whole_and_approved_by_the_layer_that_was_compared():
    def draw(seed):
        beauty, normals = (noise(12, 8, seed=n).astype(np.float32) for n in (9, seed))
        layer = {f"normal.{name}": plane for name, plane in exrs.named(normals, "RGB").items()}
        exrs.write("frame.exr", {**exrs.named(beauty, "RGB"), **layer})

    write_tests({"name": "t", "images": "frame.exr", "layer": "normal"})
    for seed, action in ((1, "created"), (2, "replaced")):
        draw(seed)
        gate(expect=1)
        assert actions(approve("--all")) == {"t/frame": action}
        assert Path("goldens/t/frame.exr").read_bytes() == Path("frame.exr").read_bytes()
        gate(expect=0)


def test_a_golden_records_its_renderer_and_a_failure_elsewhere_says_so():
    def draw(seed, renderer):
        text = PngImagePlugin.PngInfo()
        text.add_text("Renderer", renderer)
        save("source.png", noise(12, 8, seed=seed), pnginfo=text, compress_level=0)

    draw(1, "first GPU")
    bless()
    draw(2, "second GPU")
    assert "another renderer: first GPU, not second GPU" in run("test", expect=1).stdout
    assert "another renderer: first GPU" in (OUT / "summary.md").read_text()


@pytest.mark.parametrize("ending, reason", [("exit 1", "crashed"), ("sleep 60", "timed out")])
def test_the_image_of_a_run_that_failed_is_refused(ending, reason):
    write_tests({"name": "bad", "run": shell(f'cp source.png "$0"; {ending}'), "timeout": 1},
                copying())
    gate(expect=1)
    assert reason in approve("bad", expect=2)["error"]
    assert actions(approve("--all", expect=2)) == {"t/image": "created"}
    assert files_in("goldens") == ["t/image.png"]


def test_an_expected_failure_never_becomes_the_golden():
    bless()
    write_tests(copying(**{"expect-fail": True}))
    picture("source.png", 2)
    gate(expect=0)
    assert actions(approve("--all")) == {}
    assert "expect-fail" in approve("t/image", expect=2)["error"]
    assert holds(GOLDEN, 1)


def test_a_blank_image_needs_a_flag():
    save("source.png", np.full((8, 12, 3), (9, 40, 200)))
    gate(expect=1)
    assert "--allow-blank" in approve("--all", expect=2)["error"]
    assert not GOLDEN.exists()
    approve("--all", "--allow-blank")
    gate(expect=0)


@pytest.mark.parametrize("change", [lambda: picture(GOLDEN, 3), GOLDEN.unlink,
                                    lambda: picture("goldens/t/image~1.png", 3)])
def test_a_golden_that_changed_since_the_run_is_not_replaced(change):
    bless()
    fail_with(2)
    change()
    before = {name: Path("goldens", name).read_bytes() for name in files_in("goldens")}
    assert "changed since the run" in approve("--all", expect=2)["error"]
    assert {name: Path("goldens", name).read_bytes() for name in files_in("goldens")} == before


def test_a_golden_that_appeared_since_the_run_is_not_replaced():
    gate(expect=1)
    picture(GOLDEN, 3)
    assert "changed since the run" in approve("--all", expect=2)["error"]


def test_an_image_that_changed_since_the_run_is_not_stored():
    [result] = gate(expect=1)["results"]
    picture(OUT / result["files"]["actual"], 2)
    assert "not the image that the run made" in approve("--all", expect=2)["error"]


def test_a_variant_falls_back_to_the_common_golden_until_it_has_its_own():
    bless()
    assert statuses(gate("--variant", "gpu", expect=0)) == {"t/image": "identical"}
    fail_with(2, "--variant", "gpu")
    approve("--all")
    assert holds("goldens/t/image@gpu.png", 2) and holds(GOLDEN, 1)
    assert gate("--variant", "gpu", expect=0)["results"][0]["golden"] == "t/image@gpu.png"
    gate(expect=1)
    fail_with(1, "--variant", "gpu")
    fail_with(3, "--variant", "other")
    picture("goldens/t/image@gpu.png", 4)
    assert "changed since" in approve("--all", "--variant", "gpu", expect=2)["error"]
    approve("--all", "--common")
    assert holds(GOLDEN, 3) and holds("goldens/t/image@gpu.png", 4)
    assert "letters" in gate("--variant", "../x", expect=2)["error"]


def test_only_this_variants_goldens_can_be_missing():
    bless()
    picture("goldens/t/extra@gpu.png")
    gate(expect=0)
    assert statuses(gate("--variant", "gpu", expect=1))["t/extra"] == "missing"


def test_alternatives_are_all_accepted_until_the_golden_is_replaced():
    bless()
    for seed in (2, 3):
        fail_with(seed)
        assert actions(approve("--all", "--add")) == {"t/image": "added"}
        assert actions(approve("--all", "--add")) == {"t/image": "unchanged"}
    assert files_in("goldens/t") == ["image.png", "image~1.png", "image~2.png"]
    for seed in (1, 2, 3):
        picture("source.png", seed)
        gate(expect=0)
    save("source.png", noise(12, 8, seed=2) ^ 1)
    assert gate(expect=1)["results"][0]["golden"] == "t/image~1.png"
    assert len(approve("--all")["approved"][0]["removed"]) == 2
    assert files_in("goldens/t") == ["image.png"]


def test_an_images_own_name_is_never_read_as_a_variant_or_an_alternative():
    names = ["icon", "icon@2x", "icon~1", "icon%402x"]
    for seed, name in enumerate(names):
        picture(f"shots/{name}.png", seed)
    write_tests({"name": "t", "images": "shots/*.png"})
    bless()
    assert statuses(gate("--variant", "2x", expect=0)) == {f"t/{n}": "identical" for n in names}
    shutil.move("shots/icon~1.png", "shots/icon.png")
    os.remove("shots/icon@2x.png")
    assert statuses(gate(expect=1)) == {"t/icon": "different", "t/icon@2x": "missing",
                                        "t/icon~1": "missing", "t/icon%402x": "identical"}


def test_a_golden_may_be_placed_by_hand_but_not_twice():
    picture("goldens/t/image.BMP")
    Path("goldens/README.md").write_text("not an image")
    Path("goldens/t/._image.png").write_text("from macOS")
    gate(expect=0)
    picture(GOLDEN, 2)
    assert "the same golden" in gate(expect=2)["error"]


def test_a_full_disk_leaves_the_golden_whole():
    bless()
    picture("source.png", 2, size=(64, 64))
    gate(expect=1)
    done = run("approve", "--all", expect=2,
               preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000)))
    assert "cannot write" in done.stderr
    assert holds(GOLDEN, 1) and files_in("goldens") == ["t/image.png"]


def test_a_kill_leaves_every_golden_whole_and_approving_again_finishes():
    names = [f"{index:02}.png" for index in range(60)]
    for name in names:
        picture(f"goldens/t/{name}", 1, size=(96, 96))
        picture(f"shots/{name}", 2, size=(96, 96))
    write_tests({"name": "t", "images": "shots", "no-causes": True})
    gate(expect=1)
    first = os.stat("goldens/t/00.png").st_ino
    with subprocess.Popen([TOOL, "approve", "--all"], stdout=subprocess.DEVNULL) as child:
        while os.stat("goldens/t/00.png").st_ino == first and child.poll() is None:
            pass
        child.send_signal(signal.SIGKILL)
    for name in names:
        stored = load(f"goldens/t/{name}", "RGB")
        assert any(np.array_equal(stored, noise(96, 96, seed=seed)) for seed in (1, 2))
    approve("--all")
    gate(expect=0)


@pytest.mark.valgrind
@pytest.mark.parametrize("key, value", [
    ("name", "../escaped"), ("name", "/tmp/escaped"), ("name", "t/../../escaped"), ("name", 7),
    ("golden", "../escaped.png"), ("files", {"actual": "../source.png"}),
    ("files", {"actual": "results.json"}), ("files", {"actual": 7}), ("failures", [7]),
    ("goldens_sha256", {"../source.png": "0"}), ("passed", True), ("status", "fine"),
    ("depth", -1)])
def test_a_damaged_results_file_is_refused(key, value):
    document = gate(expect=1)
    document["results"][0][key] = value
    (OUT / "results.json").write_text(json.dumps(document))
    assert "results.json" in approve("--all", expect=2)["error"]
    assert sorted(os.listdir()) == ["pixinspect-out", "pixinspect.yml", "source.png"]


def test_a_link_cannot_lead_out_of_a_results_folder():
    [result] = gate(expect=1)["results"]
    copy = OUT / result["files"]["actual"]
    copy.unlink()
    copy.symlink_to(Path("source.png").resolve())
    assert "inside the results folder" in approve("--all", expect=2)["error"]
    assert "inside the results folder" in run_json("merge", OUT, "-o", "m", expect=2)["error"]


@pytest.mark.parametrize("text, message", [
    (None, "no finished run"), ('{"schema": 1, "resu', "damaged"), ("[]", "does not hold"),
    ('{"schema": 2}', "a later release")])
def test_a_folder_without_results_is_refused(text, message):
    OUT.mkdir()
    if text:
        (OUT / "results.json").write_text(text)
    assert message in approve("--all", expect=2)["error"]


@pytest.mark.valgrind
def test_prune_lists_orphans_and_deletes_only_when_told():
    kept = ["frames/frame-000000.png", "later/a.png", "shots/a.png", "shots/mac-only@mac.png",
            "skipped/image.png", "t/image.png", "t/image@gpu.png", "t/image~1.png"]
    orphans = ["frames/frame-000030.depth.png", "gone/deep/image@gpu.png", "shots/b.png",
               "shots/b@gpu.png"]
    for name in [*kept, *orphans, "t/old.png"]:
        picture(f"goldens/{name}")
    picture("shots/a.png")
    Path("goldens/notes.txt").write_text("mine")
    write_tests(copying(), copying("skipped", skip=True), {"name": "shots", "images": "shots/*"},
                {"name": "later", "images": "unbuilt/*.png"},
                {"name": "frames", "capture": "glxgears", "frames": [0]})

    def listed(*words):
        return [orphan["file"] for orphan in run_json("prune", *words, expect=0)["orphans"]]

    assert listed() == [f"goldens/{name}" for name in orphans]
    gate("t", expect=1)
    assert listed() == [f"goldens/{name}" for name in [*orphans, "t/old.png"]]
    assert len(files_in("goldens")) == 14
    run("prune", "t", "--delete", expect=2)
    assert len(listed("--delete")) == 5
    assert files_in("goldens") == sorted([*kept, "notes.txt"]) and not Path("goldens/gone").exists()


@pytest.mark.parametrize("script", ["exit 1", "exit 0", "exit 77"])
def test_a_run_that_went_wrong_makes_no_orphans(script):
    bless()
    write_tests({"name": "t", "run": shell(script)})
    assert not run_json("test")["passed"]
    assert run_json("prune", "--delete", expect=0)["orphans"] == [] and GOLDEN.exists()


def test_prune_never_deletes_through_a_link():
    bless()
    picture("photos/holiday.png")
    os.symlink("../photos", "goldens/link")
    assert "symbolic link" in run_json("prune", "--delete", expect=2)["error"]
    assert Path("photos/holiday.png").exists()


def test_a_rare_ending_is_part_of_the_goldens_name():
    picture("goldens/t/photo.apng.png")
    shutil.copy("source.png", "photo.apng")
    write_tests({"name": "t", "images": "photo.apng"})
    assert statuses(gate(expect=0)) == {"t/photo.apng": "identical"}
