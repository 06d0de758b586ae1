"""One study's documents, in each format."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path

from regreport.document.blocks import Document, Picture, walk, words_of
from regreport.document.outline import Composer
from regreport.document.text import DocumentText
from regreport.errors import RegreportError
from regreport.figures.gallery import Gallery
from regreport.figures.plot import Figure
from regreport.publishing.targets import tagged
from regreport.render import html, results
from regreport.wording.context import Wording
from regreport.workers import Worker


class Edition:
    def __init__(
        self, voice: Wording, text: DocumentText, worker: Worker, image_kinds: Sequence[str], student: str = ""
    ) -> None:
        self.voice, self.text, self._worker = voice, text, worker
        self.gallery = Gallery(worker, image_kinds)
        self.results = cache(lambda: results.results(voice.study, text))
        composer = Composer(voice, text, self.results, self.gallery.order)
        self._composed = cache(lambda template: composer.compose(template, student))

    def documents(self) -> tuple[Document, Document | None]:
        """The document and its key. The first call starts the drawing."""
        return self._composed(self.voice.options.template)

    def quiz_key(self) -> Document:
        template = self.voice.options.template
        _, key = self._composed("worksheet" if template == "report" else template)
        if key is None:
            raise RegreportError(
                f"a Moodle quiz needs questions, and '{template}' asks none. Use --template worksheet."
            )
        return key

    def page(self) -> str:
        return html.page(self.documents()[0], self.gallery, self.voice.folders)

    def files(self, path: Path) -> Iterator[tuple[Path, bytes]]:
        """The file at `path`, and those that go with it: a key, or a Markdown file's figures."""
        suffix = path.suffix.lower()
        if suffix == ".json":
            yield path, results.json_bytes(self.results())
            return
        documents, paths = [document for document in self.documents() if document], (path, tagged(path, "key"))
        folders: dict[Figure, Path] = {}
        for document, place in zip(documents, paths, strict=False):
            for figure in _figures(document):  # One that only the key shows stays out of the student's folder.
                folders.setdefault(figure, tagged(place, "figures", suffix=""))
        yield from zip(paths, self._rendered(documents, suffix, folders), strict=False)
        for figure, folder in folders.items() if suffix == ".md" else ():
            yield from ((folder / name, image) for name, image in self.gallery.named_images(figure).items())

    def figure_files(self, folder: Path) -> Iterator[tuple[Path, bytes]]:
        for figure in dict.fromkeys(
            figure for document in self.documents() if document for figure in _figures(document)
        ):
            for name, image in self.gallery.named_images(figure).items():
                yield folder / name, image

    def _rendered(self, documents: list[Document], suffix: str, folders: dict[Figure, Path]) -> list[bytes]:
        # Each format's library is loaded only for it.
        if suffix == ".docx":
            from regreport.render.word import word_bytes

            return [word_bytes(document, self.gallery) for document in documents]
        if suffix == ".md":
            from regreport.render.markdown import markdown

            return [markdown(document, self.gallery, folders).encode() for document in documents]
        pages = [partial(html.page, document, self.gallery, self.voice.folders) for document in documents]
        if suffix == ".pdf":
            from regreport.render.pdf import pdfs

            self.gallery.check_fonts(words_of(documents[-1]))
            return pdfs(pages, self._worker)
        return [page().encode() for page in pages]


def _figures(document: Document) -> list[Figure]:
    return [block.figure for block in walk(document.blocks) if isinstance(block, Picture)]
