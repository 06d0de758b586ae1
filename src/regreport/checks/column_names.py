"""What a column's name suggests that it holds. A name only makes a column a candidate; the residuals decide."""

import re
from itertools import takewhile

_UNITS = re.compile(
    "id|subj(ect)?|participant|patient|person|individual|respondent|volunteer|student|pupil|child|infant|athlete|player"
    "|worker|employee|customer|user|rater|judge|taster|panell?ist|operator|pair|twin|couple|litter|brood|nest|dam|sire"
    "|household|firm|company|store|block|batch|cluster|plot|cage|tank|animal|rat|mouse|dog|cow|pig|chick|bird|tree"
    "|specimen|replicate"
)
# These may instead hold a category or an amount, such as a class of car or years of school.
_SETTINGS = re.compile(
    "school|class|classroom|teacher|prof(essor)?|instructor|family|mother|hospital|clinic|cent(er|re)|lab|site|village"
    "|farm|herd|plant|lot|unit|item|sample|case|rep"
)
_TREATMENTS = re.compile("treat(ment)?s?|trt|condition|dose|diet|drug|method|variety|species|type|level|category|age")
_AMOUNTS = {"n", "num", "number", "total", "years", "months", "days", "hours", "age", "time", "per", "pct", "percent"}
_AMOUNTS |= {"ratio", "rate", "share", "count", "mean", "avg", "average", "score"}
_LABEL_WORDS = ("id", "no", "nr", "num", "number", "code", "name")
# From the coarsest to the finest.
CALENDAR = ("year|yr", "quarter|qtr", "month|mon|mo", "week|wk", "date|day", "hour|hr", "time|minute")
_COUNTERS = re.compile("order|sequence|seq|run|trial")
_SEQUENCE = re.compile("|".join([*CALENDAR, _COUNTERS.pattern, "datetime|timestamp|period|trend|t|session"]))
_BACKGROUND = re.compile("age|sex|gender|male|female|race|species|region|year|baseline|base|pre|pretest|before|initial")
_OUTCOMES = re.compile("vote|voted|outcome|result|win|won|winner|passed|died|survived")
_NOT_OF_MEASUREMENT = {"birth", "born", "dob", "built", "founded", "per"}


def words_of(name: str) -> list[str]:
    """Return the words of a name in lower case: subject and id for 'SubjectID' or 'subject_id'."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def _labelled_thing(name: str) -> str:
    """Return the word for what the column labels: subject for 'Subject No', and nothing for 'years at firm'."""
    words = words_of(name) or [""]
    if not _AMOUNTS.isdisjoint(words[:-1]):
        return ""
    return words[-2] if len(words) > 1 and words[-1] in _LABEL_WORDS else re.sub(r"(?<=...)id$", "", words[-1])


def names_a_unit(name: str) -> bool:
    """Tell whether the name is that of a thing that can be measured several times, such as a subject or a firm."""
    return bool(_UNITS.fullmatch(_labelled_thing(name)))


def may_name_a_unit(name: str) -> bool:
    return bool(_SETTINGS.fullmatch(_labelled_thing(name))) or words_of(name)[-1:] == ["id"]


def names_a_treatment(name: str) -> bool:
    """Tell whether the name is that of a kind or a treatment, whose groups are never units."""
    return bool(_TREATMENTS.fullmatch(_labelled_thing(name)))


def names_a_time(name: str) -> bool:
    words = words_of(name)
    return not names_another_event(name) and any(map(_SEQUENCE.fullmatch, words[:1] + words[-1:]))


def names_a_counter(name: str) -> bool:
    """Tell whether the name is that of a serial number, such as order or run, which need not follow time."""
    return any(map(_COUNTERS.fullmatch, words_of(name))) and not any(
        calendar_rank(w) is not None for w in words_of(name)
    )


def names_a_background(name: str) -> bool:
    """Tell whether the name is that of something settled before the response, such as age, sex or a baseline."""
    return any(map(_BACKGROUND.fullmatch, words_of(name)))


def names_an_outcome(name: str) -> bool:
    return bool(_OUTCOMES.fullmatch(_labelled_thing(name)))


def name_one_quantity(name: str, other: str) -> bool:
    """Tell whether two names share two full words, as RootDryMass and ShootDryMass do. A rate's base does not count."""
    first, second = (
        {w for w in takewhile("per".__ne__, words_of(n)) if len(w) > 2 and w.isalpha()} for n in (name, other)
    )
    return len(first & second) >= 2


def names_another_event(name: str) -> bool:
    """Tell whether a date of this name is a trait of the case, like a birthday, and not when it was measured."""
    return not _NOT_OF_MEASUREMENT.isdisjoint(words_of(name)) or name.lower().startswith("birth")


def calendar_rank(name: str) -> int | None:
    """Return the position in CALENDAR of the part of a date that this name is, if it is one."""
    return next((rank for rank, part in enumerate(CALENDAR) if re.fullmatch(part, name.lower())), None)


def names_a_transform(name: str, other: str) -> bool:
    """Tell whether either name is the other's with a mark of a log, a power, a change or a lag, as in lwage."""
    short, long = sorted(("".join(words_of(name)), "".join(words_of(other))), key=len)
    pattern = f"(l|ln|log|sqrt|lag|c|d|g)?{re.escape(short)}(sq|cu|log|lag|\\d)?"
    return len(short) > 2 and bool(re.fullmatch(pattern, long))
