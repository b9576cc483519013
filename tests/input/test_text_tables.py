"""Text tables as people save them."""

import csv
import io
import random

import pytest
from reading import SERIAL, refusal, rows, totals, values

CLEAN = "name,x,y\nab,1.5,10\ncd,-2.25,20\nef,1000,30\n"
SEMICOLONS = CLEAN.replace(",", ";")

FORMS = {
    "clean": CLEAN,
    "semicolons": SEMICOLONS,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned": "name      x   y\nab      1.5  10\ncd    -2.25  20\n  ef   1000  30\n",
    "spaces in cells": "full name  x  y\na b  1.5  10\ncd  -2.25  20\ne f g  1000  30\n",
    "markdown": "|name|x|y|\n|---|--:|---|\n|ab|1.5|10|\n|cd|-2.25|20|\n|ef|1000|30|\n",
    "quoted": '"name","x","y"\n"a,b","1.5","10"\n"c\n""d""\n9,9","-2.25","20"\n"",1000,30\n',
    "inch marks": CLEAN.replace("ab", '5" pipe').replace("cd", '"7" nail'),
    "title": "Results of run 7, May\n\n" + CLEAN,
    "title in a spreadsheet": "Results,,\n,,\n" + CLEAN,
    "settings above": "date,2024-05-01\ngain,3\n\n" + CLEAN,
    "comments": "# made by hand\n#\n" + CLEAN.replace("cd", "# pause, 1, 2\ncd"),
    "header behind a hash": "# run 7\n# " + CLEAN,
    "savetxt": "# x y\n1.500000e+00 1.0e+01\n-2.250000e+00 2.0e+01\n1.000000e+03 3.0e+01\n",
    "labels with a hash": CLEAN.replace("ab", "#1").replace("ef", "#3"),
    "sep line": "sep=;\n" + SEMICOLONS,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "doubled cr": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.rstrip(),
    "end-of-file mark": CLEAN + "\x1a",
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n") + " \n,,\n",
    "padded": CLEAN.replace(",", " ,  ").replace("\n", "\t\n"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "other case": CLEAN.replace("x,y", " X ,Y"),
    "decimal commas": SEMICOLONS.replace(".", ","),
    "quoted decimal commas": 'name,x,y\nab,"1,5",10\ncd,"-2,25",20\nef,1000,30\n',
    "aligned decimal commas": "x y\n1,5 10\n-2,25 20\n1000 30\n",
    "grouped thousands": CLEAN.replace("1000", '"1,000.0"'),
    "fortran": CLEAN.replace("1000", "1.0D+03").replace("1.5", "+.15d1"),
    "typographic minus": CLEAN.replace("-", "\u2212"),
    "R's row names": '"x" "y"\n"1" 1.5 10\n"2" -2.25 20\n"3" 1000 30\n',
    "utf-8 mark": "\ufeffx,y\n1.5,10\n-2.25,20\n1000,30\n",
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "utf-16 unmarked": CLEAN.encode("utf-16-le"),
    "units": CLEAN.replace("y\n", "y\n,mV,kg/m^3\n"),
    "units in brackets": CLEAN.replace("y\n", "y\n[-],[furlong],[-]\n"),
    "units behind a hash": "# x y\n# s mV\n1.5 10\n-2.25 20\n1000 30\n",
    "free text last": 'x y cmd\n1.5 10 sh -c "a, b\n-2.25 20 ls\n1000 30 sleep 5\n',
    "aligned with blanks": "at      x n  y\nA b   1.5   10\nC   -2.25 1 20\nD    1000   30\n",
    "windows-1252": CLEAN.replace("ab", "é€").encode("cp1252"),
}


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_each_form_gives_the_clean_result(clhist, text):
    run = clhist("-c", "x", "--weight-column", "y", "--unique", *SERIAL, stdin=text)
    found = [(float(x), float(y)) for x, y in run.rows[1:]]
    assert found == [(-2.25, 20), (1.5, 10), (1000, 30)]
    assert totals(run) == (3, 0, 0, 0)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("1\n2\n", [(1,), (2,)]),
        ("1,2\n3,4\n", [(1, 2), (3, 4)]),
        ("1, 2\n3, 4\n", [(1, 2), (3, 4)]),
        (" 1  2\t3\n4 5 6\n", [(1, 2, 3), (4, 5, 6)]),
        ("Counts of the day\n1 2\n3 4\n", [(1, 2), (3, 4)]),
        ("5,6,7\n", [(5, 6, 7)]),
        ('Report\n""\nx\n1\n2\n', [(1,), (2,)]),
        (",a,b\n0,5,6\n1,7,8\n", [(5, 6), (7, 8)]),
    ],
)
def test_small_tables_need_no_options(clhist, text, wanted):
    assert rows(clhist, "-", stdin=text) == wanted


def test_names_are_shown_as_utf8(clhist):
    run = clhist("-c", "LÄNGE €", *SERIAL, stdin="länge €,b\n1,2\n".encode("cp1252"))
    assert run.rows[0][0] == "länge €_lo"


def test_case_is_ignored_in_any_alphabet(clhist):
    assert values(clhist, "-c", "ŁÓDŹ", stdin="łódź,b\n1,2\n") == [1]


def test_a_name_loses_only_the_bytes_that_windows_1252_lacks(clhist):
    run = clhist("-c", 1, *SERIAL, stdin=b"l\xe4\x81nge\x9d,b\n1,2\n")
    assert run.rows[0][0] == "länge_lo"


def test_a_name_wins_over_a_number_and_is_not_split(clhist):
    text = 'a,"a,b",b,1\n5,6,7,8\n'
    assert rows(clhist, "-c", "a,b", stdin=text) == [(6,)]
    assert rows(clhist, "-c", "b,a", "-c", "1", "-c", "3", stdin=text) == [(7, 5, 8, 7)]


def test_missing_values(clhist):
    text = "x,y\n1,0\n,0\nNA,0\nN/A,0\nnull,0\nNaN,0\n2,0\n"
    assert totals(clhist("-c", "x", *SERIAL, stdin=text)) == (2, 0, 5, 0)


def test_an_absent_weight_is_missing_and_a_nan_weight_is_not(clhist):
    text = "x,w\n1,2\n1,NA\n2,NaN\n"
    run = clhist("--weight-column", "w", "-b", "int", *SERIAL, stdin=text)
    assert list(map(str, run.column("sum"))) == ["2.0", "nan"]
    assert totals(run) == (2, 0, 1, 0)


@pytest.mark.parametrize("numbers", [[-(2**63), 2**60 + 1, 2**63 - 1], [0, 2**63 + 1, 2**64 - 1]])
def test_whole_numbers_keep_64_bits_beside_gaps(clhist, numbers):
    text = "id\nNA\nNaN\n" + "".join(f"{number}\n" for number in numbers)
    assert values(clhist, "-", stdin=text, convert=int) == numbers


def test_a_column_may_stop_being_whole_late(clhist):
    text = "7\n" * 1_200_000 + "0.5\n"
    run = clhist("-", "--unique", *SERIAL, stdin=text)
    assert [(float(x), int(n)) for x, n in run.rows[1:]] == [(0.5, 1), (7, 1_200_000)]


@pytest.mark.parametrize(
    ("text", "settled"),
    [
        ('x\n"1,234"\n"5,678"\n', {"--decimal=,": [1.234, 5.678], "--decimal=.": [1234, 5678]}),
        ("x;y\n1,234;1\n", {"--decimal=,": [1.234], "--decimal=.": [1234]}),
        ("1,234\n5,678\n", {"--decimal=,": [1.234, 5.678], "--delimiter=,": [1, 5]}),
        ("1,5\n2,05\n", {"--decimal=,": [1.5, 2.05], "--delimiter=,": [1, 2]}),
    ],
)
def test_an_ambiguity_names_the_options_that_settle_it(clhist, text, settled):
    message = refusal(clhist, "-c", 1, "--skip-bad-rows", stdin=text)
    assert "line" in message
    for option, wanted in settled.items():
        assert option.replace("=", " ") in message
        assert values(clhist, "-c", 1, option, stdin=text) == wanted


def test_names_that_are_numbers(clhist):
    text = "country,2020,2021\nPeru,5,6\n"
    assert "--header or --no-header" in refusal(clhist, "-c", 2, stdin=text)
    assert values(clhist, "-c", 2, "--header", stdin=text) == [5]
    assert values(clhist, "-c", 2, "--no-header", stdin=text) == [5, 2020]
    assert values(clhist, "-c", 2021, stdin=text) == [6]


def test_a_lone_column_with_decimal_commas_gets_advice(clhist):
    assert "--decimal ," in refusal(clhist, "-", stdin="1,5\n2\n3,25\n")
    assert values(clhist, "--decimal", ",", stdin="1,5\n2\n3,25\n") == [1.5, 2, 3.25]


BAD_ROWS = {
    "oops,3": "line 4, column 1 (x): 'oops' is not a number",
    "12 kg,3": "'12 kg' is not a number",
    "#DIV/0!,3": "'#DIV/0!' is not a number",
    "1e999,3": "too large for float64",
    '"2,5",3': "--decimal ,",
    "5": "line 4, column 2 (y): the row ends after 1 of 2 fields",
    "5,5,5": "line 4, column 3: the row has 3 fields",
    '"5,5': "line 4: a quote",
    "x,y": "'x' is not a number",
}


@pytest.mark.parametrize("row", BAD_ROWS)
def test_a_bad_row_is_named_or_else_counted(clhist, tmp_path, row):
    (tmp_path / "a.csv").write_text(f"x,y\n1.5,2\n\n{row}\n" + "3.5,4\n4.5,4\n" * 200)
    message = refusal(clhist, "a.csv", "-c", "x")
    assert "a.csv" in message
    assert BAD_ROWS[row] in message
    assert "--skip-bad-rows" in message
    run = clhist("a.csv", "-c", "x", "--skip-bad-rows", "-b", "1", *SERIAL)
    assert run.rows[1] == ["1.5", "4.5", "401"]
    assert totals(run) == (401, 0, 0, 1)


def test_rows_that_only_look_like_data_are_refused(clhist):
    assert "total" in refusal(clhist, "-c", "x", stdin=CLEAN + "Total,999.25,60\n")
    assert "line 2" in refusal(clhist, "-c", "x", stdin="x,y\noops,n.d.\n1,2\n3,4\n")


def test_skipped_lines_are_still_numbered(clhist):
    text = "1,2,3\n4,5,6\nx:y\n7:8\n"
    options = ("--skip-lines", 2, "--delimiter", ":")
    assert rows(clhist, *options, stdin=text) == [(7, 8)]
    assert "line 5," in refusal(clhist, *options, stdin=text + "9:z\n")


@pytest.mark.parametrize("text", ["", "\n\n", "x\n", "Delta 15 N,x\n", "# nothing yet\n"])
def test_no_rows_give_zeros(clhist, text):
    run = clhist("-c", "x", "-b", "2", *SERIAL, stdin=text)
    assert run.counts == [0, 0]
    assert run.column("x_hi") == [0.5, 1]


def test_the_wrong_columns_get_a_list_of_the_right_ones(clhist):
    assert "'name' is not numeric" in refusal(clhist, "-", stdin=CLEAN, status=2)
    assert "a, b, c, d" in refusal(clhist, "-", stdin="a,b,c,d\n1,2,3,4\n", status=2)
    assert "numeric columns are x, y" in refusal(clhist, "stats", "-c", "name", stdin=CLEAN)
    assert "name, x, y" in refusal(clhist, "-c", "z", stdin=CLEAN)
    assert "column 1 (e) or 2 (E)" in refusal(clhist, "-c", " e", stdin="e,E\n1,2\n")
    assert values(clhist, "-c", "E", stdin="e,E\n1,2\n") == [2]


def test_a_file_cannot_drive_the_terminal(clhist):
    assert "\x1b" not in refusal(clhist, "-c", "x", stdin="x\n1\n\x1b[2J\n2\n3\n")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_threads_agree_with_the_csv_module_across_quoted_line_breaks(clhist, line_end):
    generator = random.Random(line_end)
    notes = ["", "plain", 'a "b"', f"7,7,7{line_end}" * 9, f'{line_end}"', f"{line_end}# no"]
    table = [
        (generator.randrange(9), generator.choice(notes), generator.randrange(9))
        for _ in range(60_000)
    ]
    table[30_000] = (1, f"8,8,8{line_end}" * 100_000, 1)
    stream = io.StringIO(newline="")
    csv.writer(stream, lineterminator=line_end).writerows([("x", "note", "y"), *table])
    text = stream.getvalue()
    for threads in (1, 5):
        found = rows(clhist, "-c", "x,y", "--threads", threads, stdin=text)
        assert found == sorted((x, y) for x, _, y in table)
    line = text.count(line_end) + 1
    assert f"line {line}, column 3" in refusal(clhist, "-c", "x,y", stdin=text + "1,a,b")


def test_real_data(clhist, real_data):
    run = clhist(real_data / "penguins_raw.csv", "-c", "body mass (g)", "-b", 6, *SERIAL)
    assert run.counts == [34, 110, 80, 60, 41, 17]
    assert totals(run) == (342, 0, 2, 0)
