"""Printing a page to PDF with WeasyPrint."""

import io
import logging
import re
import threading
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from types import ModuleType
from typing import Any

from regreport.resources import FONTS

_LOCK = threading.Lock()  # Neither Pango nor the redirection of output is safe in threads.


@cache
def load_engine() -> ModuleType | None:
    """Import WeasyPrint, or return None where its system libraries are missing."""
    try:
        # Without Pango, the import prints a banner before it fails.
        with _LOCK, redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            import weasyprint
    except (OSError, ImportError, AttributeError):
        return None
    logging.getLogger("fontTools").addHandler(logging.NullHandler())
    return weasyprint


def has_engine() -> bool:
    return load_engine() is not None


def print_with_weasyprint(html: str) -> bytes:
    engine: Any = load_engine()
    urls: Any = engine.urls

    class Fetcher(urls.URLFetcher):
        """This serves the typeface and data: addresses. It refuses files and the network."""

        def fetch(self, url: str, headers: Any = None) -> Any:
            if style := re.fullmatch(r"typeface:(Regular|Bold|Italic)", url):
                return urls.URLFetcherResponse(url, (FONTS / f"RegreportSans-{style[1]}.ttf").read_bytes())
            return super().fetch(url, headers)

    # Where only the last space of a run of text overflows, WeasyPrint breaks the line after the run's first word.
    html = re.sub(r"(?<=[^\s>]) (<[ib]>)", r"\1 ", html)
    with _LOCK:
        fonts = engine.text.fonts.FontConfiguration()
        try:
            page = engine.HTML(string=html, url_fetcher=Fetcher(allowed_protocols={"data"}))
            return page.write_pdf(font_config=fonts, pdf_variant="pdf/ua-1")
        finally:
            fonts.__del__()  # Only this removes its temporary folder, and the garbage collector may never call it.
