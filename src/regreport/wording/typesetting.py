"""Lets templates hold LaTeX mathematics, in which whatever {{ }} puts in stays text."""

import re

from jinja2.ext import Extension

# Jinja's own tags and Markdown's code are matched only so that they are passed over.
_PARTS = re.compile(
    r"""(?sm) \{%[-+]?\s*raw\b.*?endraw\s*[-+]?%\} | \{\#.*?\#\} | \{%.*?%\} | \{\{.*?\}\}
    | ^[ ]*(?P<fence>```+|~~~+).*?^[ ]*(?P=fence) | (?P<ticks>`+)[^\n]*?(?P=ticks) | \\\\
    | \\\( (?P<inline>(?:(?!\n\s*\n).)+?) \\\)
    | ^(?P<indent>[ ]*)\$\$ (?P<displayed>(?:(?!\$\$|\n\s*\n).)+) \$\$(?=[ \t\r]*$)""",
    re.VERBOSE,
)
# A prompt with mathematics is moved into a block, because a string would lose the backslashes of \beta and \frac.
_PROMPT = re.compile(r"""(\{[{%][-+]?\s*(?:call\s+)?question\(\s*)(["'])((?:(?!\2).)*\\\((?:(?!\2).)*)\2(?=\s*[,)])""")
_VALUE = re.compile(r"(?s)\{\{(?!\{)-?(.*?)-?\}\}")


class Typesetting(Extension):
    """Hands each equation's source to `typeset`, a function that the environment supplies."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        source = _PROMPT.sub(r"{% set typeset_prompt %}\3{% endset %}\1typeset_prompt", source)
        return _PARTS.sub(_as_call, source) if re.search(r"\\\(|\$\$", source) else source


def _as_call(part: re.Match[str]) -> str:
    if (latex := part["inline"] or part["displayed"]) is None:
        return part[0]
    body = _VALUE.sub(r"\\ensuremath{ {{ (\1) | latex }} }", latex)
    displayed = part["displayed"] is not None
    return f"{part['indent'] or ''}{{%+ call typeset({displayed}) %}}{body} {{% endcall +%}}"
