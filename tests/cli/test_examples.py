"""The examples for adopters work as they are written."""
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from capturing import needs
from harness import BUILD, ROOT, run
from reviews import serving
from suites import bless, copying, gate, picture, write_tests


def shell(line, **variables):
    env = {**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}", "MAKEFLAGS": "", **variables}
    return subprocess.run(["sh", "-ec", line], env=env, text=True, timeout=300,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def succeed(line, **variables):
    done = shell(line, **variables)
    assert done.returncode == 0, done.stdout


def edit(path, old, new):
    assert old in Path(path).read_text()
    Path(path).write_text(Path(path).read_text().replace(old, new))


@needs("cmake", "ctest")
def test_cmake_fails_on_a_change_until_it_is_approved():
    shutil.copytree(ROOT / "examples/cmake", ".", dirs_exist_ok=True)
    succeed(Path("CMakeLists.txt").read_text().splitlines()[0].lstrip("# "))
    edit("shapes.c", "RADIUS = 20", "RADIUS = 21")
    done = shell("cmake --build build && ctest --test-dir build --output-on-failure")
    assert done.returncode and "FAIL shapes/shape=disc/image  different" in done.stdout
    succeed("cmake --build build --target approve && ctest --test-dir build")


@pytest.mark.uninstrumented("it links the plain library")
def test_check_reports_the_line_and_the_difference():
    shutil.copytree(ROOT / "examples/check", ".", dirs_exist_ok=True)
    line = (f"cc -Wall -Wextra -Werror test_gradient.c -I'{ROOT}/include' -L'{BUILD}' -lpixinspect "
            f"$(pkg-config --cflags --libs check) && LD_LIBRARY_PATH='{BUILD}' ./a.out")
    succeed(line)
    edit("test_gradient.c", "= 128", "= x == 5 && y == 6 ? 120 : 128")
    done = shell(line)
    assert done.returncode and "test_gradient.c:" in done.stdout
    assert "1 of 2048 pixels differ, the worst by 8 at 5,6" in done.stdout


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The variables with which a user's build finds an installed copy."""
    prefix = tmp_path_factory.mktemp("prefix")
    succeed(f"make -C '{ROOT}' install PREFIX='{prefix}' BUILD='{BUILD}' --old-file=all")
    return {"PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig",
            "PATH": f"{prefix}/bin:{os.environ['PATH']}"}


@needs("cmake", "ctest", "c++")
@pytest.mark.uninstrumented("it installs the plain build")
@pytest.mark.parametrize("framework", ["googletest", "catch2"])
def test_a_cpp_test_fails_until_its_picture_is_approved(framework, installed):
    shutil.copytree(ROOT / "examples" / framework, ".", dirs_exist_ok=True)
    succeed(Path("CMakeLists.txt").read_text().splitlines()[0].lstrip("# "), **installed,
            CXXFLAGS="-Wall -Wextra -Wpedantic -Werror")
    test = "ctest --test-dir build --output-on-failure"
    picture("goldens/gradient.png", size=(64, 32))
    done = shell(test)
    assert done.returncode and "test_gradient.cpp:" in done.stdout
    succeed(re.search("^pixinspect approve .*", done.stdout, re.M)[0], **installed)
    succeed(test)

    Path("goldens/gradient.png").unlink()
    assert shell(test).returncode
    with serving("--from", "build/pixinspect-failures") as review:
        assert review.ask(review.base + "approve", review.approval("goldens/gradient"))[0] == 200
    succeed(test)


@pytest.mark.uninstrumented("it uses no build")
@pytest.mark.parametrize("compiler", [pytest.param(name, marks=needs(name))
                                      for name in ("g++", "clang++")])
@pytest.mark.parametrize("standard", [11, 14, 17, 20])
def test_the_headers_are_clean_as_cpp(compiler, standard):
    succeed(f"{compiler} -std=c++{standard} -Wall -Wextra -Wpedantic -Wold-style-cast "
            f"-Wzero-as-null-pointer-constant -Werror -I'{ROOT}/include' "
            f"'{ROOT}/tests/public_headers.cpp' && ./a.out")


def github_lines():
    jobs = yaml.safe_load((ROOT / "examples/github-actions/pixinspect.yml").read_text())["jobs"]
    steps = {step.get("name"): step.get("run") for job in jobs.values() for step in job["steps"]}
    shards = jobs["shard"]["strategy"]["matrix"]["shard"]
    test = f'trap \'{steps["Pack"]}; rm -r shards\' EXIT; {steps["Test"]}'
    return (test, [{"SHARD": str(n), "SHARDS": str(len(shards))} for n in shards],
            "\n".join(steps[name] for name in ("Unpack", "Merge", "Summarise", "Pack the report")))


def gitlab_lines():
    jobs = yaml.safe_load((ROOT / "examples/gitlab-ci/gitlab-ci.yml").read_text())
    total = jobs["shard"]["parallel"]
    junit = jobs["gate"]["artifacts"]["reports"]["junit"]
    return (jobs["shard"]["script"][-1],
            [{"CI_NODE_INDEX": str(n + 1), "CI_NODE_TOTAL": str(total)} for n in range(total)],
            "\n".join([*jobs["gate"]["script"], f"test -s {junit}"]))


@pytest.mark.parametrize("lines", [github_lines, gitlab_lines])
def test_the_ci_jobs_commands_gate_a_project(lines):
    test, shards, merge = lines()
    picture("source.png")
    write_tests(copying(matrix={"n": [1, 2, 3, 4]}))
    bless()
    for variables in shards:
        succeed(test, **variables)
    succeed(merge, GITHUB_STEP_SUMMARY="summary")

    picture("goldens/t/n=2/image.png", 2)
    assert [shell(test, **variables).returncode for variables in shards] == [0, 1, 0]
    assert shell(merge).returncode == 1
    run("approve", "--all", expect=0)
    gate(expect=0)
    shutil.rmtree("shards/shard-2")
    Path("shard-2.tar").unlink(missing_ok=True)
    assert shell(merge).returncode == 2
