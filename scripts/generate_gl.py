"""Writes the hook's GL tables, from Khronos's registry and a list of what the hook wants from it.

Usage: generate_gl.py calls|enums GL.XML LIST >OUTPUT

Each list describes its own format. This must work with every gl.xml since May 2018.
"""
import fnmatch
import re
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

# Only GLES's headers define this type, and the hook includes those of desktop GL.
DESKTOP_TYPES = {"GLDEBUGPROCKHR": "GLDEBUGPROC"}
# Among names for one value, these suffixes come before a single vendor's.
SHARED_SUFFIXES = ("KHR", "ARB", "EXT", "OES")


class ListError(Exception):
    """The list asks for something that the registry cannot give."""


class Signature(NamedTuple):
    result: str
    parameters: list[str]


def read_list(path: Path) -> dict[str, list[str]]:
    """Returns the lines under each [heading], without comments."""
    sections: dict[str, list[str]] = {}
    lines = None
    for line in path.read_text(encoding="utf-8").splitlines():
        line = line.partition("#")[0].strip()
        if heading := re.fullmatch(r"\[(\w+)\]", line):
            lines = sections.setdefault(heading[1], [])
        elif line and lines is not None:
            lines.append(line)
        elif line:
            raise ListError(f"'{line}' is under no heading")
    return sections


def type_of(declaration: Element) -> str:
    """Returns the C type of a <proto> or a <param>, which is all the text before its name."""
    text = "".join(declaration.itertext()).rpartition(declaration.findtext("name", ""))[0].strip()
    return DESKTOP_TYPES.get(text, text)


def read_signatures(registry: Element) -> dict[str, Signature]:
    return {
        prototype.findtext("name", ""):
            Signature(type_of(prototype), [type_of(each) for each in command.findall("param")])
        for command in registry.findall("commands/command")
        for prototype in command.findall("proto")}


def call_row(macro_ending: str, first_word: str, name: str, signature: Signature) -> str:
    """Returns one row in the form that capture/preload/calls.h describes."""
    macro, result = ("PROC", []) if signature.result == "void" else ("FUNC", [signature.result])
    words = [first_word, name, *result, str(len(signature.parameters)),
             *(signature.parameters or ["void"])]
    return f"{macro}{macro_ending}({', '.join(words)})"


def call_rows(kind: str, line: str, signatures: dict[str, Signature]) -> list[str]:
    """Returns the rows for one line of the list: a call and its suffixed spellings."""
    spellings, _, types = line.rstrip(")").partition("(")
    name, *suffixes = spellings.split()
    if name in signatures:
        plain = signatures[name]
    elif types:
        plain = Signature("void", [each.strip() for each in types.split(",")])
    else:
        raise ListError(f"gl.xml has no call {name}")
    rows = [call_row("", kind, name, plain)]
    for suffix in suffixes:
        # An older registry lacks some spellings.
        alias = signatures.get(name + suffix, plain)
        # Watchers find arguments by their positions in the plain call.
        if len(alias.parameters) != len(plain.parameters):
            raise ListError(f"{name}{suffix} does not have as many parameters as {name}")
        rows.append(call_row("_ALIAS", suffix, name, alias))
    return rows


def generate_calls(registry: Element, sections: dict[str, list[str]]) -> list[str]:
    signatures = read_signatures(registry)
    return [row for kind, lines in sections.items() for line in lines
            for row in call_rows(kind, line, signatures)]


def short_name(constant: Element) -> str:
    return constant.attrib["name"].removeprefix("GL_")


class Constants:
    """The registry's enums, by their names without GL_."""

    def __init__(self, registry: Element) -> None:
        self.values: dict[str, int] = {}
        self.groups: dict[str, set[str]] = defaultdict(set)
        for block in registry.findall("enums"):
            if block.get("type") == "bitmask":
                continue
            for constant in block.findall("enum"):
                self.values[short_name(constant)] = int(constant.attrib["value"], 0)
                for group in constant.get("group", "").split(","):
                    self.groups[group].add(short_name(constant))
        # Editions before 2020 list the groups apart from the values.
        for listed in registry.findall("groups/group"):
            self.groups[listed.attrib["name"]].update(map(short_name, listed.findall("enum")))
        self.core = set(map(short_name, registry.findall("feature/require/enum")))
        self.suffixes = {extension.attrib["name"].split("_")[1]
                         for extension in registry.findall("extensions/extension")}

    def matching(self, word: str) -> set[str]:
        """Returns the names in a @Group, or those that match a pattern."""
        if word.startswith("@"):
            found = self.groups[word[1:]] & self.values.keys()
        else:
            found = set(fnmatch.filter(self.values, word))
        if not found:
            raise ListError(f"nothing in gl.xml matches {word}")
        return found

    def best_names(self, wanted: set[str]) -> dict[int, str]:
        """Chooses one name for each value that has a wanted name, a core one if there is any."""
        def preference(name: str) -> tuple[bool, bool, int, str]:
            suffix = name.rpartition("_")[2]
            standing = (*SHARED_SUFFIXES, suffix).index(suffix) if suffix in self.suffixes else -1
            return name not in self.core, name not in wanted, standing, name

        wanted_values = {self.values[name] for name in wanted}
        best: dict[int, str] = {}
        for name in sorted(self.values, key=preference):
            if self.values[name] in wanted_values:
                best.setdefault(self.values[name], name)
        return best


def generate_enums(registry: Element, sections: dict[str, list[str]]) -> list[str]:
    """Writes switches, since a table of pointers would need relocating as each program starts."""
    constants = Constants(registry)
    code = []
    for function, lines in sections.items():
        wanted = {name for line in lines for word in line.split()
                  for name in constants.matching(word)}
        code += [f"const char *{function}(GLenum value)", "{", "    switch (value) {"]
        code += [f'    case 0x{value:04X}: return "{name}";'
                 for value, name in sorted(constants.best_names(wanted).items())]
        code += ["    default: return NULL;", "    }", "}"]
    return code


def main(arguments: list[str]) -> None:
    generators = {"calls": generate_calls, "enums": generate_enums}
    if len(arguments) != 3 or arguments[0] not in generators:
        sys.exit(__doc__)
    table, registry_path, list_path = arguments
    try:
        code = generators[table](ElementTree.parse(registry_path).getroot(),
                                 read_list(Path(list_path)))
    except ListError as error:
        sys.exit(f"{list_path}: {error}")
    except ElementTree.ParseError as error:
        sys.exit(f"{registry_path}: {error}")
    print(f"// Generated from gl.xml and {list_path}.", *code, sep="\n")


if __name__ == "__main__":
    main(sys.argv[1:])
