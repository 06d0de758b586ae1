"""A TOML file of options."""

from pathlib import Path
from typing import Any

from regreport.errors import RegreportError
from regreport.options import PATH_OPTIONS, TEMPLATE_NAMES, user_path


def read_config(path: Path) -> dict[str, Any]:
    """Keys as the API spells them. The files that it names for reading are found beside it."""
    import tomllib

    try:
        loaded = tomllib.loads(path.read_bytes().decode("utf-8-sig"))
    except OSError as error:
        raise RegreportError(f"the config file '{path}' cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise RegreportError(f"the config file '{path}' is not UTF-8 text. Save it again as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        advice = "Write one option on each line, with text in straight quotes: cases = 'students'"
        raise RegreportError(f"a mistake in the config file '{path}': {error}.\n{advice}") from None
    config = {key.lstrip("-").replace("-", "_"): value for key, value in loaded.items()}
    for name in PATH_OPTIONS:
        if isinstance(value := config.get(name), str) and not (name == "template" and value in TEMPLATE_NAMES):
            config[name] = str(path.parent / user_path(value))
    return config
