"""The command: arguments in; files, a summary or one message out."""

import gc
import os
import signal
import sys
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from regreport.cli.arguments import OPTIONS, GroupedCommand
from regreport.cli.config import misplaced_options, read_config
from regreport.cli.console import StatusLine, show
from regreport.errors import RegreportError, listing
from regreport.options import Options, user_path
from regreport.publishing.targets import Targets
from regreport.short_run import run_tuned
from regreport.version import __version__
from regreport.workers import BackgroundWorker, Worker

_ABOUT_THE_RUN = ("output", "augment", "figures", "open", "quiet")


@click.command(
    cls=GroupedCommand,
    params=list(OPTIONS),
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.argument("data", nargs=-1, metavar="DATA")
@click.version_option(__version__, prog_name="regreport")
def command(data: tuple[str, ...], config: str | None, copy_templates: str | None, **typed: Any) -> None:
    """Fit a linear regression and write it up in plain sentences.

    \b
      regreport grades.xlsx                                  lists the columns
      regreport grades.xlsx --formula "score ~ hours"        writes grades-report.html
      regreport grades.xlsx -f "score ~ hours" -o hw3.pdf    writes a PDF

    DATA is a CSV, Excel, SPSS, Stata, SAS, R or Parquet file, or - for standard input.
    """
    if copy_templates:
        from regreport.publishing.starter import copy_templates as copy

        copy(user_path(copy_templates))
        show(f"Copied the templates to {copy_templates}. Keep the files that you edit; use --template-dir.", sys.stdout)
        return
    given = {name: value for name, value in typed.items() if value is not None and value != ()}
    stored = read_config(user_path(config)) if config else {}
    run = {name: given.pop(name, stored.pop(name, None)) for name in _ABOUT_THE_RUN}
    options = Options().updated(stored, from_config=True).updated(given)
    source = _one_file(data)
    if not options.formula:
        _list_columns(source, options, bool(run["output"]))
        return
    outputs = run["output"] or _default_name(source, options.template)
    also_read: list[Path | int] = [*([user_path(config)] if config else []), *([0] if source == "-" else [])]
    targets = Targets.of(
        outputs if isinstance(outputs, tuple | list) else [outputs], run["augment"], run["figures"], *also_read
    )
    targets = replace(targets, outputs_typed=bool(run["output"]))
    _refuse_idle_options(given, options, targets)
    paths = _write_up(source, options, targets, bool(run["quiet"]))
    if run["open"]:
        click.launch(str(next(path for path in paths if path.suffix == targets.outputs[0].suffix).resolve()))


def _one_file(data: tuple[str, ...]) -> str:
    if not any(data):
        raise RegreportError('name a data file, as in: regreport data.csv --formula "y ~ x"')
    if len(data) > 1:
        if any(word.startswith(("–", "—")) for word in data):
            advice = "A word processor has changed the hyphens of an option into a dash. Type them again"
        elif any("~" in word[1:-1] for word in data[1:]):
            advice = "Put --formula, with two hyphens, before the formula"
        else:
            advice = "Put straight double quotation marks around anything with spaces or commas"
        raise RegreportError(
            f"only one data file is expected, but there is also {listing([repr(word) for word in data[1:]])}.\n"
            f'{advice}, as in: regreport "my data.csv" --formula "y ~ x"'
        )
    return data[0]


def _refuse_idle_options(given: dict[str, Any], options: Options, targets: Targets) -> None:
    """Typed for this run, they would do nothing. In a config file, they may serve another run."""
    if "sample_size" in given and options.versions is None and not options.roster:
        raise RegreportError("--sample-size is the size of each student's version. Add --versions or --roster.")
    if "keep" in given and not options.has_versions:
        raise RegreportError("--keep adds a column to each student's data. Add --versions or --roster.")
    is_quiz = any(path.suffix.lower() == ".xml" for path in targets.outputs)
    if "questions" in given and options.template == "report" and not (is_quiz or options.versions or options.roster):
        raise RegreportError("--questions chooses a worksheet's questions. Add --template worksheet.")


def _default_name(source: str, template: str) -> str:
    name = Path(source).name.removesuffix(".gz").removesuffix(".bz2").removesuffix(".xz")
    return f"{'data' if source == '-' else Path(name).stem}-{Path(template).name.partition('.')[0]}.html"


def _list_columns(source: str, options: Options, output_asked: bool) -> None:
    if output_asked:
        raise RegreportError('a report needs a formula, such as --formula "y ~ x". To list the columns, leave out -o.')
    from regreport.reading import read_table
    from regreport.render.terminal import column_listing

    show(column_listing(read_table(source, options), source, options), sys.stdout)


def _write_up(source: str, options: Options, targets: Targets, quiet: bool) -> list[Path]:
    # The second process loads matplotlib while this one loads the rest and fits the model.
    with (
        closing(BackgroundWorker("regreport.figures.drawing") if targets.image_kinds else Worker()) as worker,
        closing(StatusLine(not quiet)) as status,
    ):
        from shutil import get_terminal_size

        from regreport.document.text import DocumentText
        from regreport.publishing.publish import publish
        from regreport.reading import read_table
        from regreport.render.terminal import summary
        from regreport.study.inputs import wanted_names
        from regreport.study.results import run_study
        from regreport.wording.context import Wording
        from regreport.wording.templating import blaming_templates_in

        status.say("Reading the data")
        table = read_table(source, options, wanted_names(options))
        status.say("Fitting the model")
        voice = Wording(run_study(table, options))
        status.say("Checking the conditions and writing")
        if options.versions or options.roster:  # Only then is there enough garbage to be worth collecting.
            gc.freeze()
            gc.enable()
        with blaming_templates_in(voice.folders):
            text = DocumentText(voice)
            done = publish(voice, text, targets, worker, status.count)
            told = "" if quiet else summary(voice, text, min(get_terminal_size().columns - 1, 100), source)
    for warning in filter(None, (misplaced_options(options, table.names), done.warning)):
        show(f"Warning: {warning}", sys.stderr)
    if not quiet:
        show(f"{told}\n\nWrote {listing(done.paths, 6)}", sys.stdout)
    return done.paths


def main(arguments: list[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    try:
        # On Windows, click would expand the * and ~ of a formula as file names.
        return command.main(arguments, "regreport", standalone_mode=False, windows_expand_args=False) or 0
    except RegreportError as refusal:
        show(f"Error: {refusal}", sys.stderr)
    except MemoryError:
        show("Error: there is not enough memory for this data and model. Use fewer rows or terms.", sys.stderr)
    except click.ClickException as mistake:
        mistake.show()
        return mistake.exit_code
    except (click.Abort, KeyboardInterrupt):
        show("Stopped. No file was written.", sys.stderr)
        return 130
    return 1


def run() -> None:
    """The process around `main`. It skips the tidying up at exit, which would take a tenth of a run."""
    for name in ("SIGTERM", "SIGHUP"):  # Closing the terminal tidies up as Ctrl-C does, except under nohup.
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    status = run_tuned(main)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):
            stream.flush()
    os._exit(status)
