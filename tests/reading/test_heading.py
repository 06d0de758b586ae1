"""The names are found from the cells alone, and rows that only describe the columns are not data."""

import io

import openpyxl
import pytest

from regreport import analyze
from regreport.errors import RegreportError
from regreport.options import Options
from regreport.reading import read_table

HOURS = [3, 9, 4, 12, 7, 6, 15, 2]
SCORES = [61, 78, 59, 88, 73, 70, 97, 55]


def rows(pattern):
    return "".join(pattern.format(i=i, x=x, y=y) + "\n" for i, (x, y) in enumerate(zip(HOURS, SCORES, strict=True), 1))


def read(text, wanted=None):
    return read_table(io.StringIO(text), Options(), wanted)


QUALTRICS = "StartDate,ResponseId,Q1,Q2\nStart Date,Response ID,How many hours did you study?,Score\n"
ANSWERS = rows("2024-03-0{i} 10:00:00,R_{i}k,{x},{y}")
CANVAS = "Student,ID,Section,Quiz (501),Final Score\n"
STUDENTS = rows('"Doe{i}, Jo",10{i},A,{x},{y}')
FILES = {
    "Qualtrics, two rows": (QUALTRICS + ANSWERS, "Q1", [2]),
    "Qualtrics, three rows": (QUALTRICS + ",".join(['"{""ImportId"":""QID1""}"'] * 4) + "\n" + ANSWERS, "Q1", [2, 3]),
    "Canvas": (CANVAS + "    Points Possible,,,20.00,(read only)\n" + STUDENTS, "Quiz (501)", [2]),
    "Canvas with a policy and a test student": (
        CANVAS + ",,,Manual Posting,\n    Points Possible,,,20,(read only)\n" + STUDENTS + '"Student, Test",9,A,,0\n',
        "Quiz (501)",
        [2, 3, 12],
    ),
    "SurveyMonkey": (
        "Respondent ID,Email Address,Hours spent,,,Your score?\n,,Studying,Working,Sleeping,Open-Ended Response\n"
        + rows("11{i},,{x},{i},8,{y}"),
        "Hours spent - Studying",
        [2],
    ),
    "questions below two names": ("x,y\nHow long?,How well?\n" + rows("{x},{y}"), "x", [2]),
    "details above two columns": ("Course,Biology\nTerm,Fall\nx,y\n" + rows("{x},{y}"), "x", []),
    "dated details above two columns": ("Name,Jo\nDate,2024-01-01\n\nx,y\n" + rows("{x},{y}"), "x", []),
    "dated details and no blank line": ("Name:,Jo\nRows:,8\nx,y\n" + rows("{x},{y}"), "x", []),
    "a wide title": ("Lab 3,Jo Doe,Biology\n\nname,x,y\n" + rows("p{i}q,{x},{y}"), "x", []),
    "groups above the names": (",Study,Result\nname,x,y\n" + rows("p{i}q,{x},{y}"), "x", []),
    "spaces in names": ("full name;x;y\n" + rows("Jo Doe{i};{x};{y}"), "x", []),
    "years": ("country,2020,2021\n" + rows("c{i}x,{x},{y}"), "2020", []),
    "only years": ("2020,2021\n" + rows("{x},{y}"), "2020", []),
    "years below a title": ("Source,World Bank,Annual\n\ncountry,2020,2021\n" + rows("c{i}x,{x},{y}"), "2020", []),
    "doses": ("plant,250,500\n" + rows("p{i}x,{x},{y}"), "250", []),
    "dates": ("name,2024-03-01,2024-03-08\n" + rows("p{i}x,{x},{y}"), "2024-03-01", []),
    "whole lines in quotes": ('"x,y"\n' + rows('"{x},{y}"'), "x", []),
    "whole lines and empty cells": ('"x;y",,\n' + rows('"{x};{y},5",,'), "x", []),
}


@pytest.mark.parametrize("case", FILES)
def test_the_same_names_whatever_is_wanted(case):
    text, name, skipped = FILES[case]
    tables = [read(text, wanted) for wanted in (None, [name], ["Score", "Biology", "Jo", "Study"])]
    assert len({table.names for table in tables}) == 1
    assert tables[0].column(name).values.tolist() == HOURS
    facts = [note.facts for note in tables[0].contents.notes]
    assert sorted(line for told in facts for line in told.get("lines", [told.get("line")]) if line) == skipped


def test_an_answer_in_words_is_a_case():
    assert read("name,x,y\nAl,absent,absent\n" + rows("p{i}q,{x},{y}")).n_rows == 9
    assert read("name,y\nAl,absent\n" + rows("p{i}q,{y}")).names == ("name", "y")


@pytest.mark.parametrize(
    "pattern", ["{x},{y}", "Al{i}x,{x},{y}", "200{i},{y}", "2024-03-0{i},{y}", "a,{y}", "{i} {x} {y}"]
)
@pytest.mark.parametrize("wanted", [None, ["y", "x"], ["a", "3", "61"]])
def test_a_file_without_names_is_told_so(pattern, wanted):
    with pytest.raises(RegreportError, match="no column names"):
        read(rows(pattern), wanted)


def test_whole_lines_in_the_cells_of_a_sheet():
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for line in ["x,y", *rows("{x},{y}").split()]:
        book.active.append([line])
    book.save(stream)
    assert read_table(io.BytesIO(stream.getvalue()), Options()).column("y").values.tolist() == SCORES


@pytest.mark.parametrize("formula", ["2021 ~ 2020", "_2021 ~ 2020", "log(2021) ~ _2020"])
def test_a_number_in_a_formula_leads_to_the_column_of_that_name(formula):
    text = FILES["years"][0]
    with pytest.raises(RegreportError, match=r"_202[01]"):
        analyze(io.StringIO(text), formula)
    assert analyze(io.StringIO(text), "_2021 ~ _2020").to_dict()["rows"]["used"] == 8
