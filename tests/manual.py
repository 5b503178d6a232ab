"""Reads the commands in the manual's pages, and checks what they print."""
import re


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```$", page, re.S | re.M)


def without_times(text):
    return [re.sub(r"in [\d.]+ s$", "in some time", line.rstrip()) for line in text.splitlines()]


def assert_shows(shown, printed, command):
    pattern = "".join(r"(?:.*\n)*" if line == "..." else re.escape(line) + r"\n"
                      for line in without_times(shown))
    assert re.fullmatch(pattern, "".join(f"{line}\n" for line in without_times(printed))), \
        f"$ {command}\nThe page shows:\n{shown}\nIt printed:\n{printed}"


def commands_in(block):
    """Each command of a `console` block, with the lines below it."""
    return re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M)
