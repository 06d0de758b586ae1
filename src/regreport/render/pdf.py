"""The printed page: by WeasyPrint or, where its system libraries are missing, by an installed browser."""

import io
import logging
import threading
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from types import ModuleType

from regreport.render.browser import print_with_browser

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


def pdf_bytes(html: str) -> bytes:
    engine = load_engine()
    if engine is None:
        return print_with_browser(html)
    with _LOCK:
        fetcher = engine.urls.URLFetcher(allowed_protocols={"data"})
        return engine.HTML(string=html, url_fetcher=fetcher).write_pdf(pdf_variant="pdf/ua-1")
