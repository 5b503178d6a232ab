import os

from capturing import NO_DISPLAY, needs
from harness import run, run_json


def doctor(*words, expect, **env):
    document = run_json("doctor", *words, expect=expect, env={**NO_DISPLAY, **env})
    return document, {row["name"]: row for row in document["checks"]}


@needs("Xvfb")
def test_both_window_systems_work_and_nothing_is_left(tmp_path):
    document, rows = doctor(expect=0, TMPDIR=tmp_path)
    for name, api in (("EGL", "gles"), ("GLX", "gl")):
        assert (rows[name]["status"], rows[name]["api"]) == ("ok", api)
        assert rows[name]["renderer"] == document["renderer"] and rows[name]["version"]
    assert rows["Xvfb"]["status"] == "ok"
    assert [name for name in os.listdir() if name.startswith("pixinspect")] == []


def test_missing_tools_name_their_packages():
    _, rows = doctor(expect=0, PATH="/nowhere")
    packages = {name: row.get("package") for name, row in rows.items()}
    assert packages["EGL"] is None
    assert [packages[name] for name in ("GLX", "Xvfb", "apitrace", "Valgrind", "perf")] == [
        "xvfb", "xvfb", "apitrace", "valgrind", "linux-perf"]


def test_without_a_driver():
    done = run("doctor", "--xvfb", "never", expect=2, env={
        **NO_DISPLAY, "__EGL_VENDOR_LIBRARY_FILENAMES": "/none.json", "VK_ICD_FILENAMES": "/none"})
    assert "EGL finds no driver; install libegl-mesa0" in done.stdout
    assert "cannot capture" in done.stderr


def test_driver_that_draws_wrongly_fails():
    _, rows = doctor(expect=1, LIBGL_ALWAYS_SOFTWARE=1, GALLIUM_DRIVER="llvmpipe", LP_NO_RAST=1,
                     PATH="/nowhere")
    assert rows["EGL"]["status"] == "failed" and "pixel 0,0" in rows["EGL"]["detail"]


def test_require_renderer():
    document, _ = doctor("--require-renderer", "Voodoo", expect=2, PATH="/nowhere")
    doctor("--require-renderer", document["renderer"], expect=0, PATH="/nowhere")
