"""Programs that make life hard for a preloaded library: exec, deep binding and other hooks."""
from pathlib import Path

import pytest

from capturing import CLIENTS, FOREIGN, assert_frames, assert_pattern, capture, client, files, needs
from harness import run_json
from watching import STEPS, watch

HOST = CLIENTS / "host"


@pytest.mark.parametrize("how", ["execv", "tidy", "script"])
def test_frames_are_numbered_on_across_exec(how):
    document = capture("--frames", "all", "--readback", "deferred", env=FOREIGN,
                       *client("pattern", frames=7, exec_every=2, exec_how=how))
    assert len(files(document)) == 7 and not document["warnings"]
    assert_frames(range(7))


def test_a_program_in_the_background_is_followed_through_exec():
    capture("--frames", "3", "--", "sh", "-c", '"$0" pattern exec_every=2 &', CLIENTS / "client",
            env=FOREIGN)
    assert_frames([3])


def test_a_profile_goes_on_across_exec():
    run_json("profile", "--warmup", 1, "--count", 3, *client("pattern", exec_every=2), expect=0,
             env=FOREIGN)


def test_each_surface_keeps_its_count_across_exec():
    capture("--frames", "1,3", *client("windows", system="glx", exec_every=2), env=FOREIGN)
    assert_frames([1, 3])
    assert_frames([1, 3], green=1, suffix=".surface-1")


@pytest.mark.parametrize("how", ["missing", "child"])
def test_an_exec_that_replaces_nothing_changes_nothing(how):
    capture("--frames", "0-4", "--readback", "deferred", env=FOREIGN,
            *client("pattern", exec_every=2, exec_how=how))
    assert_frames(range(5))


def test_exec_waits_for_the_frame_of_another_thread():
    document = capture("--frames", "all", *client("pattern", thread="until-exec"), env=FOREIGN)
    *earlier, last = files(document)
    assert_frames(range(len(earlier)))
    assert_pattern(f"out/{last}", 0, green=9)


def test_an_exec_that_passes_the_hook_by_is_refused():
    document = capture("--frames", "3", expect=2, env=FOREIGN,
                       *client("pattern", exec_every=2, exec_how="syscall", frames=4))
    assert "direct system call" in document["error"]


def test_the_renderer_is_checked_again_after_exec():
    document = capture("--frames", "3", "--require-renderer", "llvmpipe", expect=2, env=FOREIGN,
                       *client("pattern", exec_every=2, exec_how="softpipe"))
    assert "the renderer is 'softpipe'" in document["error"]


@pytest.mark.uninstrumented("AddressSanitizer refuses RTLD_DEEPBIND, and ignores the RUNPATH")
class TestPlugins:
    @pytest.mark.parametrize("route, plugin", [("lazy", "plugin.so"), ("now", "plugin-relro.so")])
    def test_deep_binding_reaches_the_hook_and_is_otherwise_kept(self, route, plugin):
        capture("--frames", "all", "--", HOST, route, plugin)
        assert_frames(range(4))

    @needs("apitrace", "eglretrace")
    def test_a_deeply_bound_plugin_is_recorded(self):
        assert capture("--frames", "2", "--record", "t.trace", "--record-api", "egl", "--", HOST,
                       "lazy", CLIENTS / "plugin.so")["recording"]

    def test_another_namespace_is_never_passed_over_in_silence(self):
        cause = "loads plugin.so with dlmopen"
        assert cause in capture("--", HOST, "namespace", "plugin.so", expect=2)["error"]
        script = f"{HOST} namespace plugin.so; {STEPS} context swap"
        assert cause in watch(f"{script} image", expect=2)["error"]
        assert cause in " ".join(capture("--", "sh", "-c", script)["warnings"])


LINKED_GLX, LINKED_EGL = client("pattern", system="glx")[1:], client("pattern")[1:]


@pytest.mark.parametrize("overlay, finds, order, program", [
    ("overlay.so", "next", "$LD_PRELOAD:$0", LINKED_GLX),
    ("overlay.so", "next", "$0:$LD_PRELOAD", LINKED_EGL),
    ("overlay.so", "library", "$0", LINKED_EGL),
    ("overlay.so", "proc", "$LD_PRELOAD $0", LINKED_GLX),
    ("overlay-dlsym.so", "library", "$0:$LD_PRELOAD", LINKED_GLX),
    ("overlay-dlsym.so", "library", "$0:$LD_PRELOAD", [CLIENTS / "loader", "dlsym"]),
    ("overlay-dlsym.so", "proc", "$LD_PRELOAD:$0", [CLIENTS / "loader", "eglGetProcAddress"]),
    ("overlay-dlsym.so", "next", "$LD_PRELOAD:$0", [CLIENTS / "loader", "default"]),
])
def test_an_overlay_runs_and_is_not_in_the_frame(overlay, finds, order, program):
    capture("--frames", "1-2", "--", "sh", "-c", f'LD_PRELOAD="{order}" exec "$@"',
            CLIENTS / overlay, *program, env={**FOREIGN, "OVERLAY_FINDS": finds})
    assert_frames([1, 2])
    assert Path("overlay.log").read_text() == "..."


def test_a_library_that_wraps_gl_and_calls_it_by_name_runs():
    capture("--frames", "1-2", "--", CLIENTS / "loader", "eglGetProcAddress",
            env={**FOREIGN, "LOADER_EGL": str(CLIENTS / "wrapper.so")})
    assert_frames([1, 2])
    assert Path("wrapper.log").read_text() == "..."


def test_an_overlay_does_not_hide_a_watched_programs_errors():
    script = f"LD_PRELOAD={CLIENTS}/overlay-dlsym.so:$LD_PRELOAD {STEPS} context swap mistake image"
    assert watch(script, expect=1)["failures"] == ["api-error"]
    assert Path("overlay.log").read_text() == "."
