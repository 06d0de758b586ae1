"""A key's questions in Moodle's XML format: numerical, multiple choice, and essays with the answer for the grader."""

import base64
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree as xml

from regreport.document import blocks as b
from regreport.figures.gallery import Gallery
from regreport.render.html import fragment


class Quiz:
    def __init__(self, folders: list[Path]) -> None:
        self._root, self._folders = xml.Element("quiz"), folders

    def add(self, key: b.Document, gallery: Gallery, category: Sequence[str]) -> None:
        """Each question carries the output and the figures that it needs, so that it can be asked alone."""
        self._gallery = gallery
        # In a category's path, a slash that is part of a name is doubled.
        path = "/".join(["$course$", "top", *(name.replace("/", "//") for name in category)])
        _text(xml.SubElement(xml.SubElement(self._root, "question", type="category"), "category"), path)
        setting = [block for block in key.blocks if isinstance(block, b.Paragraph | b.Table | b.Picture | b.Items)]
        setting = [block for block in setting if getattr(block, "role", "") != "byline"]
        for asked in (block for block in key.blocks if isinstance(block, b.Question)):
            shown = [
                s for s in setting if not (isinstance(s, b.Picture) and asked.name) or s.figure.name in asked.figures
            ]
            self._add_question(asked, shown)

    def _add_question(self, asked: b.Question, shown: Sequence[b.Block]) -> None:
        name = f"{asked.label} {asked.name.replace('_', ' ')}".strip()
        for number in asked.numbers:
            question = self._question("numerical", f"{name}: {number.name}", shown, number.prompt, asked)
            answer = _text(xml.SubElement(question, "answer", fraction="100"), f"{number.value:.10g}")
            xml.SubElement(answer, "tolerance").text = f"{number.tolerance:.3g}"
        if asked.choice:
            question = self._question("multichoice", name, shown, asked.prompt, asked)
            for setting, value in (("single", "true"), ("shuffleanswers", "0"), ("answernumbering", "abc")):
                xml.SubElement(question, setting).text = value
            for i, option in enumerate(asked.choice.options):
                fraction = "100" if i == asked.choice.right else "0"
                self._html(xml.SubElement(question, "answer", fraction=fraction), [b.paragraph(option)])
        elif asked.name not in ("equation", "predict", "residual"):  # Their numbers are the whole answer.
            question = self._question("essay", name, shown, asked.prompt, asked)
            for setting, value in (
                ("responseformat", "editor"),
                ("responserequired", "1"),
                ("responsefieldlines", "10"),
            ):
                xml.SubElement(question, setting).text = value
            self._html(xml.SubElement(question, "graderinfo"), asked.answer)

    def _question(self, kind: str, name: str, shown: Sequence[b.Block], prompt: str, asked: b.Question) -> xml.Element:
        question = xml.SubElement(self._root, "question", type=kind)
        _text(xml.SubElement(question, "name"), name)
        self._html(xml.SubElement(question, "questiontext"), [*shown, b.paragraph(prompt)])
        self._html(xml.SubElement(question, "generalfeedback"), asked.answer)
        xml.SubElement(question, "defaultgrade").text = "1"
        return question

    def _html(self, element: xml.Element, blocks: Sequence[b.Block]) -> None:
        element.set("format", "html")
        _text(element, fragment(blocks, self._gallery, self._folders, "@@PLUGINFILE@@/"))
        for picture in (block for block in b.walk(blocks) if isinstance(block, b.Picture)):
            for name, image in self._gallery.named_images(picture.figure).items():
                xml.SubElement(element, "file", name=name, path="/", encoding="base64").text = base64.b64encode(
                    image
                ).decode()

    def to_bytes(self) -> bytes:
        xml.indent(self._root)
        return xml.tostring(self._root, "UTF-8", xml_declaration=True)


def _text(parent: xml.Element, text: str) -> xml.Element:
    xml.SubElement(parent, "text").text = b.printable(text)
    return parent
