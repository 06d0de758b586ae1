"""The page and the styles of a Word document."""

from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Inches, Mm, Pt, RGBColor

TABLE_STYLE = "TextbookTable"
_PAPERS = {"letter": (Inches(8.5), Inches(11)), "a4": (Mm(210), Mm(297))}
_INK, _BLUE, _GREY = "1C2430", "0B4F7C", "4F5966"
# Size, colour, bold, space before and after, keep with the next paragraph.
_STYLES = {
    "Normal": (10.5, _INK, False, 0, 6, False),
    "Title": (21, _INK, True, 0, 4, True),
    "Subtitle": (11, _GREY, False, 0, 10, False),
    "Heading 1": (14, _BLUE, True, 14, 4, True),
    "Heading 2": (11.5, _INK, True, 10, 2, True),
    "Heading 3": (11, _INK, True, 8, 2, True),
    "Caption": (9.5, _GREY, False, 2, 6, False),
    "Equation": (10.5, _INK, False, 0, 6, False),
    "Note": (10.5, _INK, False, 0, 6, False),
    "Figure": (11, _INK, False, 6, 0, True),
    "Question": (10.5, _INK, False, 8, 4, True),
    "Answer": (10.5, _INK, False, 0, 0, False),
    "Listing": (9, _INK, False, 0, 8, False),
    "Table Text": (9.5, _INK, False, 1, 1, False),
    "Table Note": (9, _GREY, False, 2, 4, False),
}
_RULE = 'w:val="single" w:sz="6" w:color="1C2430"'
_TABLE = f"""<w:style {nsdecls("w")} w:type="table" w:customStyle="1" w:styleId="{TABLE_STYLE}">
<w:name w:val="Textbook Table"/><w:basedOn w:val="TableNormal"/>
<w:tblPr><w:tblBorders><w:top {_RULE}/><w:bottom {_RULE}/></w:tblBorders></w:tblPr>
<w:tblStylePr w:type="firstRow"><w:rPr><w:b/></w:rPr><w:tcPr><w:tcBorders><w:bottom {_RULE}/></w:tcBorders></w:tcPr>
</w:tblStylePr></w:style>"""


def blank_document(paper: str) -> Any:
    """Return an empty document with the page size, styles and page numbers set."""
    file: Any = docx.Document()
    section = file.sections[0]
    section.page_width, section.page_height = _PAPERS[paper]
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Inches(0.8)
    styles = {style.name: style for style in file.styles if style.type == WD_STYLE_TYPE.PARAGRAPH}
    for name, (size, colour, bold, before, after, keep) in _STYLES.items():
        style = styles[name] = styles.get(name) or file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.base_style = None if name == "Normal" else styles["Normal"]
        # The template's theme fonts and rules would win over ours.
        for setting in style.element.xpath("w:rPr|w:pPr/w:pBdr|w:pPr/w:contextualSpacing"):
            setting.getparent().remove(setting)
        font, spacing = style.font, style.paragraph_format
        font.name = "Consolas" if name == "Listing" else "Calibri"
        font.size, font.bold, font.color.rgb = Pt(size), bold or None, RGBColor.from_string(colour)
        spacing.space_before, spacing.space_after, spacing.keep_with_next = Pt(before), Pt(after), keep
        spacing.line_spacing = 1
    styles["Note"].paragraph_format.left_indent = Inches(0.25)
    for centred in (styles["Equation"], styles["Figure"]):
        centred.paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
    file.styles.element.append(parse_xml(_TABLE))
    footer = section.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(parse_xml(f'<w:fldSimple {nsdecls("w")} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'))
    # Without this, Word opens the file in the compatibility mode of 2007.
    mode = 'w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"'
    for compat in file.settings.element.xpath("w:compat"):
        compat[:] = [parse_xml(f"<w:compatSetting {nsdecls('w')} {mode}/>")]
    return file
