"""Checks the C files against the layout in docs/development.md. Run it in the project's root."""
import re
import sys
from collections.abc import Iterator
from pathlib import Path

PRIVATE_MARK = "// Private to this folder."
# What each folder outside inspector/ may include, besides itself.
LIBRARIES: dict[str, list[str]] = {
    "base": [], "image": ["base"], "diff": ["base", "image"], "golden": ["base", "image"],
    "capture": []}
# Everywhere else, options have been resolved into structs.
READERS_OF_SETTINGS = ("cli", "options", "suite/file")

INCLUDE = re.compile(r'^#include "(.+\.h)"', re.M)
# These two rely on clang-format, which starts a declaration and a function's body in column 0.
SIGNATURE = r"^(?!static|typedef|const schema)\w[^\n;{}=(]*?\b(?![A-Z_]+\()(\w+)\((?!\*)[^;{}]*"
DEFINITION = re.compile(SIGNATURE + r"\)\n\{", re.M)
DECLARATION = re.compile(SIGNATURE + ";", re.M)


def read_floors() -> dict[str, int]:
    """The floor of each folder of inspector/. The table's first row is the highest."""
    section = Path("docs/development.md").read_text().partition("| Floor |")[2].partition("\n\n")[0]
    rows = re.findall(r"^\| (\d+) \| `(.+?)/` \|", section, re.M)
    return {folder: int(floor) for floor, folder in rows}


def folder_of(path: Path, floors: dict[str, int]) -> str | None:
    return next((name for name in floors if path.is_relative_to(f"inspector/{name}")), None)


def is_private(path: Path) -> bool:
    return path.is_file() and path.read_text().startswith(PRIVATE_MARK)


def check_includes(path: Path, floors: dict[str, int]) -> Iterator[str]:
    own = folder_of(path, floors)
    if own is None:
        yield "its folder is not in the table of floors in docs/development.md"
        return
    for header in map(Path, INCLUDE.findall(path.read_text())):
        other = folder_of(header, floors)
        if ".." in header.parts or not header.is_file():
            yield f"includes {header}, which is not a path from the project's root"
        elif other not in (None, own) and floors[str(other)] >= floors[own]:
            yield f"includes {header}, which is not on a lower floor"
        elif is_private(header) and other != own:
            yield f"includes {header}, which is private to its folder"
        elif is_private(header) and path.suffix == ".h" and not is_private(path):
            yield f"is public, and so may not include the private {header}"
    if own not in READERS_OF_SETTINGS and re.search(r"\bsettings_\w+\(", path.read_text()):
        yield "reads settings; resolve the option in inspector/options/"


def code_of(path: Path) -> str:
    return re.sub(r"//.*", "", path.read_text()) if path.exists() else ""


def check_declarations(path: Path) -> Iterator[str]:
    twin = path.with_suffix(".h" if path.suffix == ".c" else ".c")
    # A header may declare a function through a typedef, so there any use of the name counts.
    in_twin = re.findall(r"\w+" if twin.suffix == ".h" else DEFINITION, code_of(twin))
    for name in (DEFINITION if path.suffix == ".c" else DECLARATION).findall(code_of(path)):
        if name not in in_twin and name != "main":
            verb = "declared" if path.suffix == ".c" else "defined"
            yield f"{name}() is not {verb} in {twin.name}"


def check_library(path: Path) -> Iterator[str]:
    for header in map(Path, INCLUDE.findall(path.read_text())):
        if header.parts[0] not in (path.parts[0], *LIBRARIES[path.parts[0]]):
            yield f"includes {header}, which is not in a library below it"


def main() -> int:
    floors = read_floors()
    faults = [f"docs/development.md: there is no inspector/{name}/" for name in floors
              if not Path("inspector", name).is_dir()]
    for path in sorted(Path("inspector").rglob("*.[ch]")):
        found = [*check_includes(path, floors), *check_declarations(path)]
        faults += [f"{path}: {fault}" for fault in found]
    for library in LIBRARIES:
        for path in sorted(Path(library).rglob("*.[ch]")):
            faults += [f"{path}: {fault}" for fault in check_library(path)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
