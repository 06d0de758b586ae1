import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "examples/README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = [
    line
    for page in PAGES
    for line in re.findall(r"(?m)^ *((?:regreport (?:\S+\.\w|--)|uv |--\w).*)$", page.read_text("utf-8"))
]


@pytest.mark.parametrize("line", COMMANDS)
def test_a_command_means_the_same_in_cmd_powershell_and_zsh(line):
    assert not re.search(r"[#&|<>()\[\]{}*?;,'^$`]", re.sub(r'"[^"]*"', "", line)), "a shell reads this unless quoted"
    assert not re.search(r"[$`]|![^=\s]", line), "a shell reads this even between double quotes"
