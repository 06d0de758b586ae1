"""Commands for users to paste, quoted so that bash, PowerShell and cmd all read them alike."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from pathlib import Path

from regreport.columns import typeable
from regreport.formula import Formula, Node
from regreport.options import DOCUMENT_OPTIONS, PATH_OPTIONS, Options, flag
from regreport.study.results import Study

# What one of the shells would act on even inside double quotes.
_ACTIVE = re.compile(r"""["`“”]|\$(?!$|[\s,)])|!(?![=\s])|\\$|\\\\""")


def quoted(word: str) -> str:
    if re.fullmatch(r"[\w.-][\w./:-]*", word):
        return word
    # No quoting of these suits cmd as well; single quotes serve the other two.
    return f"'{word.replace(chr(39), '’')}'" if _ACTIVE.search(word) else f'"{word}"'


def command_line(data: str, arguments: Sequence[str]) -> str:
    return " ".join(["regreport", *map(quoted, [data, *arguments])])


def spelling(expression: Formula | Node, names: Sequence[str]) -> str:
    return expression.written(lambda name: typeable(name, names), "'")


def arguments_of(options: Options) -> list[str]:
    """The options that differ from the defaults, with files under their names alone."""
    words, defaults = [], Options()
    for option in (option.name for option in fields(options) if option.name != "optional_columns"):
        value = getattr(options, option)
        if option in PATH_OPTIONS and value is not None:
            value = Path(value).name if isinstance(value, str | Path) else None
        if value is None or value == getattr(defaults, option):
            continue
        if isinstance(value, Mapping):
            value = tuple(f"{name}={text}" for name, text in value.items())
        elif option in ("exclude", "explain_rows", "questions"):
            value = ",".join(map(str, value))
        for item in value if isinstance(value, tuple) else (value,):
            text = ", ".join(f"{k}={v}" for k, v in item.items()) if isinstance(item, Mapping) else str(item)
            words += [flag(option), text]
    return words


def pasteable_options(study: Study) -> Options:
    """The study's options, respelt where a shell would eat the way they were typed."""
    options, names = study.options, study.table.names

    def safe(source: str, parsed: Formula | Node) -> str:
        return spelling(parsed, names) if _ACTIVE.search(source) else " ".join(source.split())

    def safe_name(name: str) -> str:
        return typeable(name, names) if _ACTIVE.search(name) else name

    condition = study.inputs.condition
    return replace(
        options,
        formula=tuple(safe(formula.source, formula) for formula in study.inputs.formulas),
        where=safe(options.where, condition) if options.where and condition else None,
        label={safe_name(name): text for name, text in options.label.items() if name in study.inputs.columns},
        unit={safe_name(name): text for name, text in options.unit.items() if name in study.inputs.columns},
        randomized=tuple(safe_name(name) for name in options.randomized if name in names),
    )


def remedy_arguments(study: Study) -> list[str] | None:
    """What follows the data file in the command that applies the remedy, on the same rows and in the same words."""
    remedy = study.remedy
    if remedy is None or not remedy.offered:
        return None
    options, defaults = pasteable_options(study), Options()
    about_the_old_model = ("alternative", "predict", "predict_from", "explain_rows")
    return arguments_of(
        replace(
            options,
            formula=(remedy.formula.source if remedy.formula else options.formula[0],),
            se=remedy.se or options.se,
            **{name: getattr(defaults, name) for name in (*about_the_old_model, *DOCUMENT_OPTIONS)},
        )
    )
