"""How tables, figures and answer space sit on the page."""

import base64
import re
import zipfile
from xml.etree import ElementTree

from reader import needs_pdf, text_of

import regreport
from regreport.document.blocks import Span, TableBlock, with_italic_symbols

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def test_centred_numbers_share_a_decimal_point():
    # In digits' widths, with half for a point or a comma: the part before the point, and the whole number.
    widths = {"1,234.5": (4.5, 6), "−0.125": (2, 5.5), "7": (1, 1)}
    table = TableBlock("", ["", "b"], [["row", cell] for cell in widths])
    points = {
        before - (whole + row[1]) / 2 for (before, whole), row in zip(widths.values(), table.offsets(), strict=True)
    }
    assert points == {0.5}


def test_symbols_in_a_sentence_are_italic_and_words_are_not():
    spans = with_italic_symbols([Span("R² for m² of tax for t (p < 0.01, H₀), in μg")])
    assert [span.text for span in spans if span.styles] == ["R", "p", "H"]


def test_a_phone_gets_narrow_plots_and_a_keyboard_reaches_the_tables(folder):
    page = regreport.analyze("plants.csv", "height ~ light").render_files("out.html")["out.html"].decode()
    narrow = ElementTree.fromstring(base64.b64decode(re.search(r'srcset="[^,]*,([^"]*)"', page)[1]))
    assert 8 * 350 / float(narrow.get("width").removesuffix("pt")) > 11  # The pixels of an 8-point label.
    assert page.count('class="scroll"') == page.count('class="scroll" tabindex="0"') > 0


def test_answer_space_in_word_cannot_split(folder):
    regreport.analyze("plants.csv", "height ~ light").save("ws.docx", template="worksheet", questions="slope,sigma")
    body = ElementTree.fromstring(zipfile.ZipFile("ws.docx").read("word/document.xml"))
    spaces = [row for row in body.iter(f"{W}trPr") if row.find(f"{W}trHeight") is not None]
    assert len(spaces) == 2 and all(row.find(f"{W}cantSplit") is not None for row in spaces)


@needs_pdf
def test_the_last_paragraph_never_has_a_page_to_itself(folder):
    (folder / "html").mkdir()
    (folder / "html/custom.css").write_text("h1 { height: 9.58in; margin: 0; break-after: auto }")
    (folder / "own.md.j2").write_text("# Title\n\nBefore\n\nChecksum\n")
    regreport.analyze("plants.csv", "height ~ light", template="own.md.j2", template_dir=".").save("out.pdf")
    assert re.search(r"Before\s+Checksum", text_of("out.pdf"))
