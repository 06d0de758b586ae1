"""Reads the product's documents as a person, or another program, would."""

import html
import re
import unicodedata
import zipfile
from pathlib import Path

import pypdf
import pytest
from markdown_it import MarkdownIt

from regreport.mathematics.values import Math
from regreport.render.browser import find_browsers
from regreport.render.weasy import load_engine

needs_pdf = pytest.mark.skipif(not (load_engine() or find_browsers()), reason="a PDF needs Pango or a browser")
FORMATS = [".html", pytest.param(".pdf", marks=needs_pdf), ".docx", ".md"]


def with_plain_mathematics(markdown):
    """The Markdown with each displayed equation as one line of plain text."""

    def as_text(display):
        latex = re.sub(r" \\\\\n\{\} &(\\quad)?", "", display[1])
        return "\n\n".join(html.escape(Math(line)).replace("\u00a0", " ") for line in latex.split(" \\\\\n"))

    return re.sub(r"(?ms)^\$\$\n(.*?)\n\$\$$", as_text, markdown)


def text_of(path):
    path = Path(path)
    if path.suffix == ".pdf":
        return "\n".join(page.extract_text() for page in pypdf.PdfReader(path).pages)
    if path.suffix == ".docx":
        markup = zipfile.ZipFile(path).read("word/document.xml").decode().replace("</w:p>", "\n")
    else:
        markup = path.read_text(encoding="utf-8")
    if path.suffix == ".md":
        markup = MarkdownIt("commonmark").enable("table").render(with_plain_mathematics(markup))
    return html.unescape(re.sub(r"(?s)<style.*?</style>|<[^>]+>", "", markup))


def squeezed(text):
    """Without white space, which each format breaks in its own way."""
    return re.sub(r"\s", "", unicodedata.normalize("NFKC", text))


def sentences(analysis, about):
    found = [sentence["text"] for sentence in analysis.to_dict()["sentences"] if sentence["about"] == about]
    return " ".join(found).replace("\u00a0", " ")


def value(printed):
    return float(printed.replace(",", "").replace("−", "-"))


def rounds_to(printed, exact):
    """Whether the printed number is the exact one, to its last digit."""
    return abs(value(printed) - exact) <= 0.5001 * 10.0 ** -len(printed.partition(".")[2])


def calculated(expression):
    """What a calculator gives for printed arithmetic."""
    python = re.sub(r"(?<=\d)\(", "*(", expression.replace("\u00a0", " ").replace(",", ""))
    python = re.sub(r"√([\d.]+)", r"√(\1)", python)
    for printed, meant in {"−": "-", "×": "*", "²": "**2", "√": "sqrt"}.items():
        python = python.replace(printed, meant)
    return eval(python, {"sqrt": lambda x: x**0.5})
