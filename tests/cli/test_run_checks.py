"""A suite's `run:` tests: API errors are seen, and the program is otherwise left alone."""
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from capturing import CLIENTS, FOREIGN, NO_DISPLAY, capture, needs
from harness import BUILD, ROOT, TOOL, run
from suites import by_name, gate, write_tests
from vulkan_support import CLIENT as VULKAN_CLIENT, LAVAPIPE, fake_driver, needs_vulkan
from watching import STEPS, preloading, watch

FAULTY = f"{STEPS} context mistake image"
VULKAN = {"VK_ICD_FILENAMES": LAVAPIPE}


@pytest.mark.parametrize("steps, frame", [
    ("context mistake image", 0), ("context swap swap mistake image", 2),
    ("context image mistake _exit", 0), ("context image mistake raw-exit", 0),
    ("context swap close-files mistake image", 1)])
def test_an_error_fails_the_test(steps, frame):
    result = watch([CLIENTS / "steps", *steps.split()], expect=1)
    assert result["failures"] == ["api-error"] and result["differing_pixels"] == 0
    [message] = result["messages"]
    assert "glBindTexture" in result["reason"] and message["frame"] == frame
    assert message["backtrace"][0]["function"] == "draw_step"


def test_the_three_keys():
    assert "messages" not in watch(FAULTY, expect=0, keys={"no-api-checks": True})
    assert watch(FAULTY, expect=0, keys={"allow-message": "BindTex"})["messages"][0]["allowed"]
    assert not watch(FAULTY, expect=0, keys={"fail-on": "none"})["messages"][0]["fails"]
    slow = f"{STEPS} image; {CLIENTS}/client errors fault=performance"
    watch(slow, expect=0)
    assert watch(slow, "--fail-on", "performance", expect=1)["failures"] == ["api-error"]


@pytest.mark.parametrize("joint", [";", "&"])
def test_the_errors_of_every_program_count(joint):
    script = f"{STEPS} context swap mistake {joint} {FAULTY} {joint} {STEPS} context swap; wait"
    result = watch(script, expect=1)
    assert result["failures"] == ["api-error"] and not result.get("warnings")
    assert result["messages"][0]["count"] == 2


@pytest.mark.parametrize("script", [
    f"LD_PRELOAD=libm.so.6 {FAULTY}", f"unset LD_PRELOAD; exec {FAULTY}",
    f'env -i PIXINSPECT_OUT="$PIXINSPECT_OUT" {FAULTY}', f"MESA_NO_ERROR=1 {FAULTY}",
    f"{STEPS} image; {sys.executable} -c \"import subprocess, sys; subprocess.run(sys.argv[1:], "
    f"env={{}})\" {STEPS} context mistake",
    f"{STEPS} image; {sys.executable} -c \"import os, sys; os.waitpid(os.posix_spawn(sys.argv[1], "
    f"sys.argv[1:], {{}}), 0)\" {STEPS} context mistake",
    f"{sys.executable} -c \"import os, sys; os.environ['LD_PRELOAD'] = ''; "
    f"os.system(sys.argv[1])\" '{FAULTY}'",
], ids=["replaced", "unset", "cleared", "no errors", "subprocess", "spawn", "system"])
def test_a_script_cannot_switch_the_checks_off(script):
    assert watch(script, expect=1)["failures"] == ["api-error"]


@needs("unshare")
def test_a_program_without_the_network_is_checked():
    if subprocess.run(["unshare", "-rn", "true"], capture_output=True).returncode:
        pytest.skip("this system allows no user namespaces")
    folder = "long" * 40
    watch(f"unshare -rn {STEPS} context image", "-o", folder, expect=0)
    capture("--xvfb", "never", "--", "unshare", "-rn", CLIENTS / "steps", "context", "swap",
            env=FOREIGN)
    result = watch(f"unshare -rn {FAULTY} exit=3; true", "-o", folder, expect=1)
    assert result["failures"] == ["crashed", "api-error"]


def test_the_users_own_preload_stays():
    script = f"LD_PRELOAD=libm.so.6 grep -q libm.so /proc/self/maps && {STEPS} image"
    watch(f"grep -q libEGL /proc/self/maps && {script}", expect=0,
          keys={"env": {"LD_PRELOAD": "libEGL.so.1"}})


def test_a_context_without_debug_output_is_polled_and_one_without_errors_is_refused():
    quiet = preloading("quiet-driver.so")
    result = watch(f"{STEPS} context mistake read image _exit", expect=1, env=quiet)
    assert "from glGetError" in result["reason"]
    silent = {**quiet, "NO_ERRORS_AT_ALL": "1"}
    assert "no-api-checks" in watch(FAULTY, expect=2, env=silent)["error"]
    watch(FAULTY, expect=0, env=silent, keys={"no-api-checks": True})


def test_the_program_keeps_its_clock_its_folder_and_its_frames():
    before = int(time.time())
    watch(f'test -z "$DISPLAY$(ls -A "$PIXINSPECT_OUT")" && {CLIENTS}/client pattern '
          f"frames=200 && {STEPS} context swap swap image && date +%s >now", expect=0)
    assert before <= int(Path("now").read_text()) <= time.time()


def test_marks_do_nothing():
    source = '#include <pixinspect/capture.h>\nint main(void) { return pxi_capture_attached(); }'
    Path("marks.c").write_text(source)
    subprocess.run(["cc", "-D_GNU_SOURCE", f"-I{ROOT}", f"-I{ROOT}/include", "marks.c",
                    ROOT / "capture/library/capture.c", *ROOT.glob("capture/gl/*.c"), "-ldl", "-o",
                    "marks"], check=True)
    watch(f"./marks && {STEPS} image", expect=0)


def test_a_run_test_may_run_a_capture_of_its_own():
    inner = f"{TOOL} capture -o inner --xvfb never --allow-message BindTex -- {STEPS}"
    assert "messages" not in watch(f"{inner} context mistake swap && {STEPS} image", expect=0)
    assert Path("inner/frame-000000.png").exists()


@pytest.mark.uninstrumented("brings its own memory checker")
@pytest.mark.parametrize("compiler, sanitizer", [
    pytest.param(name, sanitizer, marks=needs(name))
    for name, sanitizer in [("gcc", "address"), ("clang", "address"), ("gcc", "undefined")]])
def test_a_sanitized_program_is_checked_even_if_a_script_sets_its_options(compiler, sanitizer):
    built = subprocess.run([compiler, "-D_GNU_SOURCE", f"-fsanitize={sanitizer}", f"-I{ROOT}",
                            ROOT / "tests/clients/steps.c", "-lEGL", "-lGLESv2", "-o", "program"],
                           capture_output=True, text=True)
    if built.returncode and "san" in built.stderr:
        pytest.skip(f"{compiler} has no sanitizer runtime")
    watch("./program context image", expect=0)
    result = watch("ASAN_OPTIONS=detect_leaks=0 ./program context mistake image", expect=1)
    assert result["failures"] == ["api-error"]


@needs_vulkan
@pytest.mark.parametrize("before", ["", f"env -i VK_ICD_FILENAMES={LAVAPIPE}"])
@needs("Xvfb")
def test_a_vulkan_error_fails_the_test(before):
    display = 'DISPLAY="$DISPLAY" XAUTHORITY="$XAUTHORITY"' if before else ""
    script = f"{STEPS} image; {before} {display} {VULKAN_CLIENT} frames=4"
    watch(script, expect=0, env=VULKAN, keys={"xvfb": "auto"})
    result = watch(f"{script} mistake_from=2", expect=1, env=VULKAN, keys={"xvfb": "auto"})
    assert result["failures"] == ["api-error"] and "lineWidth" in result["reason"]
    assert (result["messages"][0]["frame"], result["messages"][0]["count"]) == (2, 2)


@needs_vulkan
@needs("Xvfb")
def test_a_program_that_saves_its_own_picture_gets_its_covered_pixels():
    env = {name: str(value) for name, value in fake_driver().items()}
    watch(f"{STEPS} image; {VULKAN_CLIENT} frames=1 2>{Path.cwd()}/said", expect=0, env=env,
          keys={"xvfb": "auto"})
    assert "swapchain: mode 2, whole\n" in Path("said").read_text()


@needs_vulkan
def test_only_a_vulkan_program_needs_validation():
    env = {**VULKAN, "VK_LAYER_PATH": "none"}
    instance = ("import ctypes as c; assert c.CDLL('libvulkan.so.1').vkCreateInstance("
                "(c.c_int * 16)(1), None, (c.c_void_p * 1)()) == 0")
    script = f'{STEPS} image; {sys.executable} -c "{instance}"'
    error = watch(script, expect=2, env=env)["error"]
    assert "vulkan-validationlayers" in error and "no-api-checks" in error
    watch(script, expect=0, env=env, keys={"no-api-checks": True})
    watch(f"{STEPS} context image", expect=0, env=env)


@needs_vulkan
@needs("Xvfb")
def test_a_build_without_vulkan_passes_no_vulkan_program():
    Path("bare").mkdir()
    for name in ("pixinspect", "libpixinspect-hook.so"):
        shutil.copy(BUILD / name, "bare")

    def bare(*words):
        done = run(*words, env={**NO_DISPLAY, **VULKAN, **FOREIGN}, executable="bare/pixinspect")
        return done.returncode, "libvulkan-dev" in done.stdout + done.stderr

    watch(f"{STEPS} image; {VULKAN_CLIENT}", expect=0, env=VULKAN, keys={"xvfb": "auto"})
    assert bare("test") == (2, True)
    assert bare("capture", "-o", "out", "--", VULKAN_CLIENT) == (2, True)
    assert bare("capture", "-o", "out", "--no-api-checks", "--", VULKAN_CLIENT) == (2, True)
    watch(f"{STEPS} context image", expect=0)
    assert bare("test") == (0, False)


@needs_vulkan
@needs("vkcube", "Xvfb")
def test_a_missing_vulkan_driver_is_the_machines_fault():
    cube = {"capture": "vkcube", "frames": [0], "env": {"VK_ICD_FILENAMES": "none.json"}}
    write_tests({"name": "none", **cube},
                {"name": "usage", **cube, "capture": "vkcube --no-such-flag",
                 "env": {"VK_ICD_FILENAMES": str(LAVAPIPE)}})
    results = by_name(gate(expect=2, env={**NO_DISPLAY, **FOREIGN}))
    assert "mesa-vulkan-drivers" in results["none"]["error"]
    assert results["usage"]["status"] == "crashed"


def test_allowed_messages_do_not_displace_the_cause():
    keys = {"allow-message": "glEnable"}
    result = watch(f"{STEPS} context mistakes=2500 mistake image", expect=1, keys=keys)
    assert "glBindTexture" in result["reason"]
    assert "glBindTexture" in next(each for each in result["messages"] if each["fails"])["text"]
    text = run("capture", "-o", "out", "--xvfb", "never", "--allow-message", "glEnable", "--",
               CLIENTS / "steps", "context", "mistakes=1", "exit=3", expect=1).stdout
    assert "exited with status 3" in text and "glEnable" not in text


@needs_vulkan
@needs("Xvfb")
@pytest.mark.parametrize("setting, status", [
    ("VK_LAYER_DISABLES=VK_VALIDATION_FEATURE_DISABLE_ALL_EXT", 1),
    ("VK_LAYER_SETTINGS_PATH=.", 1), ("VK_LOADER_LAYERS_DISABLE='~implicit~'", 2),
    ("VK_LOADER_LAYERS_DISABLE='*mesa*,*PIXINSPECT*'", 2),
    ("VK_LOADER_LAYERS_DISABLE='*mesa*'", 1)])
def test_a_script_cannot_switch_vulkan_validation_off(setting, status):
    result = watch(f"{STEPS} image; {setting} {VULKAN_CLIENT} frames=2 mistake_from=0",
                   expect=status, env=VULKAN, keys={"xvfb": "auto"})
    assert setting.split("=")[0] in result["error"] if status == 2 else result["messages"]


@needs_vulkan
@needs("Xvfb")
def test_a_way_to_drop_our_layer_that_sets_no_vulkan_variable_is_noticed():
    layer = {"file_format_version": "1.1.2", "layer": {
        "name": "VK_LAYER_LUNARG_override", "type": "GLOBAL", "api_version": "1.3.0",
        "implementation_version": "1", "description": "as Vulkan Configurator writes it",
        "component_layers": [], "blacklisted_layers": ["VK_LAYER_PIXINSPECT_capture"],
        "disable_environment": {"DISABLE_VK_LAYER_LUNARG_override": "1"}}}
    Path("data/vulkan/implicit_layer.d").mkdir(parents=True)
    Path("data/vulkan/implicit_layer.d/override.json").write_text(json.dumps(layer))
    result = watch(f"{STEPS} image; {VULKAN_CLIENT} frames=2", expect=2, keys={"xvfb": "auto"},
                   env={**VULKAN, "XDG_DATA_HOME": str(Path("data").resolve())})
    assert "without pixinspect's layer" in result["error"]
