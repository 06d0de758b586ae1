"""The printed page: by WeasyPrint or, where that is missing or the user has chosen one, by an installed browser."""

from collections.abc import Iterator
from pathlib import Path

from regreport.document.blocks import words_of
from regreport.render import browser, html, weasy
from regreport.render.documents import DocumentSet, File


def files(documents: DocumentSet, path: Path) -> Iterator[File]:
    named, gallery = documents.named(path), documents.gallery
    gallery.check_fonts(" ".join(map(words_of, named.values())))
    chosen = browser.chosen_browser()
    # A worker has loaded WeasyPrint already, so this process loads it only to share the work of several pages.
    worker = documents.executor if len(named) == 1 and not documents.student and not chosen else None
    printed = worker.submit(weasy.has_engine).result() if worker else not chosen and weasy.has_engine()
    pages = [html.page(document, gallery, documents.template_folders, printed=printed) for document in named.values()]
    if worker and printed:
        return zip(named, [worker.submit(weasy.print_with_weasyprint, pages[0])], strict=True)
    printer = weasy.print_with_weasyprint if printed else browser.print_with_browser
    return zip(named, documents.lay_out(printer, pages), strict=True)
