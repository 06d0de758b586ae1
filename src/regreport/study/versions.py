"""A different sample of the rows for each student."""

import hashlib
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from regreport import limits
from regreport.errors import RegreportError
from regreport.options import READING_OPTIONS, Options
from regreport.reading import Source, csv_bytes, read_table
from regreport.reading.roster import read_roster
from regreport.study.new_cases import with_settled_cases
from regreport.study.results import Study, run_study

MOST_DRAWS = 200


@dataclass(frozen=True)
class Student:
    name: str  # Empty for a numbered version.
    tag: str  # In file names.
    key: int  # With the seed, this alone decides the sample.


@dataclass(frozen=True, eq=False)
class Version:
    student: Student
    csv: bytes
    study: Study


def students_of(options: Options) -> list[Student]:
    if options.roster and options.versions is not None:
        raise RegreportError("give --versions or --roster, not both: a roster has a version for each name.")
    names = read_roster(options.roster) if options.roster else []
    count = options.versions or len(names)
    if not 1 <= count <= limits.VERSIONS:
        raise RegreportError(f"the number of versions must be from 1 to {limits.VERSIONS:,}, and it is {count:,}.")
    if not names:
        return [Student("", str(number), number) for number in range(1, count + 1)]
    names = [unicodedata.normalize("NFC", name) for name in names]
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        raise RegreportError(f"'{repeated[0]}' is in the roster twice. Add an initial or a number to tell them apart.")
    students, taken = [], {"answers"}
    for name in names:
        digest = hashlib.sha256(name.encode()).hexdigest()
        tag = "-".join(re.findall(r"[^\W_]+", name))[:50].strip("-")
        if not tag or tag.casefold() in taken or tag.casefold().endswith(("-key", "-figures")):
            tag = f"{tag}-{digest[:6]}".lstrip("-")
        taken.add(tag.casefold())
        students.append(Student(name, tag, int(digest[:16], 16)))
    return students


def sample_size(given: str, n: int) -> int:
    """From '80%', 0.8 or 50."""
    found = re.fullmatch(r"(\d{0,12}\.?\d{1,12}) ?(%?)", given.strip())
    value = float(found[1]) if found else 0
    size = round(value / 100 * n) if found and found[2] else round(value * n) if value < 1 else int(value)
    if not 2 <= size < n:
        raise RegreportError(
            f"--sample-size takes a share such as 80%, or a number of rows from 2 to {n - 1:,}; '{given}' is not one."
        )
    return size


def draw_versions(study: Study, students: list[Student], file_name: Callable[[str], str]) -> Iterator[Version]:
    """Each study is of the student's CSV as it reads back, so rereading the file cannot give another answer."""
    model, table = study.model, study.table
    size, options = sample_size(study.options.sample_size, model.fit.n), _options_for_a_version(study)
    # Read back, an index column under a name of its own would be part of the dot.
    unwanted = table.index_names - {"rownames", *study.inputs.columns}
    frame = table.frame(model.sample.rows, model.formula.columns).drop(columns=list(unwanted))
    drawn: set[bytes] = set()
    for student in students:
        rng = np.random.default_rng([options.seed, student.key])
        cause = "there are too few different samples"
        for _ in range(MOST_DRAWS):
            rows = np.sort(rng.choice(model.fit.n, size, replace=False))
            if (fingerprint := hashlib.sha256(rows.tobytes()).digest()) in drawn:
                continue
            csv = csv_bytes(frame.iloc[rows])
            try:
                version = _study_of(csv, file_name(student.tag), options, study)
            except RegreportError as refusal:
                cause = str(refusal).partition("\n")[0].rstrip(".")
                continue
            drawn.add(fingerprint)
            yield Version(student, csv, version)
            break
        else:
            raise RegreportError(
                f"no usable sample of {size:,} rows was found in {MOST_DRAWS} draws: {cause}.\n"
                "Try another --sample-size."
            )


def _options_for_a_version(study: Study) -> Options:
    """The rows are already chosen and cleaned, and a CSV cannot hold the labels and units that were read."""
    defaults, columns = Options(), study.inputs.columns
    spent = (*READING_OPTIONS, "where", "exclude", "explain_rows", "versions", "roster", "sample_size")
    return replace(
        with_settled_cases(study.model, study.table, study.options),
        label={name: column.label for name, column in columns.items() if column.label},
        unit={name: column.unit for name, column in columns.items() if column.unit},
        **{name: getattr(defaults, name) for name in spent},
    )


def _study_of(csv: bytes, name: str, options: Options, whole: Study) -> Study:
    table = read_table(io.BytesIO(csv), options)
    table.source = Source(name)
    study = run_study(table, options)
    fit, full = study.model.fit, whole.model.fit
    if fit.rank != full.rank or len(fit.centres) != len(full.centres):
        raise RegreportError("it loses a level or a coefficient")
    if fit.exact and not full.exact:
        raise RegreportError("the model fits it exactly")
    return study
