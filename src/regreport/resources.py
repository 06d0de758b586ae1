"""Where the templates and the typeface are: inside the package when installed, at the top of a checkout otherwise."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
TEMPLATES = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parents[1] / "templates"
FONTS = TEMPLATES / "fonts"
FONT_FAMILY = "Regreport Sans"
