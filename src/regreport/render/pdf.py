"""The printed page: by WeasyPrint or, where its system libraries are missing, by an installed browser."""

import io
import logging
import re
import threading
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from types import ModuleType
from typing import Any

from regreport.render.browser import chosen_browser, print_with_browser
from regreport.resources import FONTS
from regreport.workers import Worker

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


def has_engine() -> bool:
    return chosen_browser() is None and load_engine() is not None


def pdfs(pages: Sequence[Callable[..., str]], worker: Worker) -> list[bytes]:
    """Each page makes its HTML once the engine is known. The worker prints all but the first."""
    if len(pages) > 1:
        worker.request(f"{__name__}.has_engine")  # Both processes load it at the same time.
    if not has_engine():
        return [print_with_browser(page(printed=False)) for page in pages]
    first, *others = (page(printed=True) for page in pages)
    waiting = [worker.request(f"{__name__}.print_with_weasyprint", html) for html in others]
    return [print_with_weasyprint(first), *(wait() for wait in waiting)]


def print_with_weasyprint(html: str) -> bytes:
    engine: Any = load_engine()
    urls: Any = engine.urls

    class Fetcher(urls.URLFetcher):
        """Gives out the typeface. Like any other address but a data: one, files and the network are refused."""

        def fetch(self, url: str, headers: Any = None) -> Any:
            if style := re.fullmatch(r"typeface:(Regular|Bold|Italic)", url):
                return urls.URLFetcherResponse(url, (FONTS / f"RegreportSans-{style[1]}.ttf").read_bytes())
            return super().fetch(url, headers)

    with _LOCK:
        fonts = engine.text.fonts.FontConfiguration()
        try:
            page = engine.HTML(string=html, url_fetcher=Fetcher(allowed_protocols={"data"}))
            return page.write_pdf(font_config=fonts, pdf_variant="pdf/ua-1")
        finally:
            fonts.__del__()  # Only this removes its temporary folder, and the garbage collector may never call it.
