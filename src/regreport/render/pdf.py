"""The printed page: by WeasyPrint or, where its system libraries are missing, by an installed browser."""

import io
import logging
import re
import threading
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from types import ModuleType
from typing import Any

from regreport.render.browser import print_with_browser
from regreport.resources import FONTS

_LOCK = threading.Lock()  # Neither Pango nor the redirection of output is safe in threads.


@cache
def load_engine() -> ModuleType | None:
    try:
        # Without Pango, the import prints a banner before it fails.
        with _LOCK, redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            import weasyprint
    except (OSError, ImportError, AttributeError):
        return None
    logging.getLogger("fontTools").addHandler(logging.NullHandler())
    return weasyprint


def pdf_bytes(page: Callable[..., str]) -> bytes:
    """`page` makes the HTML, once the engine is known."""
    engine = load_engine()
    if engine is None:
        return print_with_browser(page(printed=False))
    urls: Any = engine.urls

    class Fetcher(urls.URLFetcher):
        """Gives out the typeface. Like any other address but a data: one, files and the network are refused."""

        def fetch(self, url: str, headers: Any = None) -> Any:
            if style := re.fullmatch(r"typeface:(Regular|Bold|Italic)", url):
                return urls.URLFetcherResponse(url, (FONTS / f"RegreportSans-{style[1]}.ttf").read_bytes())
            return super().fetch(url, headers)

    html = page(printed=True)
    with _LOCK:
        return engine.HTML(string=html, url_fetcher=Fetcher(allowed_protocols={"data"})).write_pdf(
            pdf_variant="pdf/ua-1"
        )
