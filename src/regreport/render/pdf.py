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
    if not chosen and documents.executor and len(named) > 1:
        documents.executor.submit(weasy.has_engine)  # The worker that prints the key loads it at the same time.
    printed = not chosen and weasy.has_engine()
    pages = [html.page(document, gallery, documents.template_folders, printed=printed) for document in named.values()]
    printer = weasy.print_with_weasyprint if printed else browser.print_with_browser
    return zip(named, documents.lay_out(printer, pages), strict=True)
