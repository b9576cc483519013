"""Text tables that could be misread. Where a message gives advice, following it must work."""

import gzip
import json

import pytest
from reading import SERIAL, advice, labels, refusal, rows, summary, totals, values

RIVERS = (
    "site       flow  depth\n"
    "West Fork   8.5       \n"
    "Mill        0.5    454\n"
    "Dam                 12\n"
)  # fmt: skip


@pytest.mark.parametrize(
    "text",
    [
        RIVERS,
        RIVERS.replace("8.5       ", "8.5"),
        RIVERS.replace("\n", "\r\n"),
        RIVERS.replace("Mill", "Müll"),
        RIVERS.replace("West Fork", "Route 66 "),
        "Rivers in May\n\n" + RIVERS,
        RIVERS.replace("depth\n", "depth\n---------  ----  -----\n"),
    ],
)
def test_blank_cells_in_aligned_text_shift_no_column(clhist, text):
    assert summary(clhist, "-", stdin=text) == {"flow": (2, 1, 9), "depth": (2, 1, 466)}


def test_alignment_holds_below_the_first_rows(clhist):
    text = "site       flow  depth\n" + "Long-river  0.5      1\n" * 400
    late = "West Fork   8.5       \nabc 1.5 2000\n"
    found = summary(clhist, "-", stdin=text + late)
    assert found == {"flow": (402, 0, 210), "depth": (401, 1, 2400)}
    assert "cut off" in refusal(clhist, "-c", "depth", stdin=text + "Mill        0.")


def test_the_output_of_ps_and_df(clhist):
    processes = (
        "USER  PID %CPU TTY   COMMAND\n"
        "root    1  0.5 ?     /sbin/init splash\n"
        'me   123456 12.0 pts/0 sh -c "echo 1, 2; x | y\n'
        "me     77  1.5 pts/0 ps\n"
    )
    assert values(clhist, "-c", "%CPU", stdin=processes) == [0.5, 1.5, 12]
    assert "/sbin/init splash" in labels(clhist, "-c", "COMMAND", stdin=processes)
    disks = "Filesystem  Used Mounted on\n/dev/vda     250 /\ntmpfs          4 /run/user\n"
    assert summary(clhist, "-", stdin=disks) == {"Used": (2, 0, 254)}


@pytest.mark.parametrize("length", [2, 90_000])
@pytest.mark.parametrize(
    "footer", ["Source: me,\n", "\nSource: census\nNote: 1) none\n", "Average,1\n", "# end\n"]
)
def test_a_total_above_footnotes_is_no_data(clhist, length, footer):
    text = "name,v\n" + "A,1\n" * length + f"Total,{length}\n" + footer
    message = refusal(clhist, "stats", "-", stdin=text)
    assert f"line {length + 2}: the last row looks like a total" in message
    assert "--skip-bad-rows" in message
    assert summary(clhist, "-", "--skip-bad-rows", stdin=text) == {"v": (length, 0, length)}


def test_total_may_be_a_name(clhist):
    assert values(clhist, "-c", "v", stdin="firm,v\nBP,1\nTotal,2\nShell,3\n") == [1, 2, 3]


@pytest.mark.parametrize("delimiter", ";\t,")
def test_dots_that_may_group_thousands_get_a_warning(clhist, delimiter):
    text = "town;people\nA;1.234\nB;12.500\nC;980\n".replace(";", delimiter)
    run = clhist("stats", "-", *SERIAL, stdin=text)
    assert run.column("sum") == [993.734]
    assert "--decimal ," in run.err
    for mark, total in [(",", 14714), (".", 993.734)]:
        run = clhist("stats", "-", "--decimal", mark, *SERIAL, stdin=text)
        assert (run.column("sum"), run.err) == ([total], "")


@pytest.mark.parametrize("text", ["a;b\n1.234;0.5\n", "a,b\n1.234,1\n2.345,2\n"])
def test_plain_decimal_points_get_none(clhist, text):
    assert clhist("stats", "-", *SERIAL, stdin=text).err == ""


def test_addresses_are_text(clhist):
    text = "host;ms\n192.168.100.200;1.5\n192.168.100.201;2\n192.168.100.200;3\n"
    assert summary(clhist, "-", stdin=text) == {"ms": (3, 0, 6.5)}
    assert labels(clhist, "-c", "host", stdin=text) == {"192.168.100.200": 2, "192.168.100.201": 1}
    assert values(clhist, "-c", "n", stdin="n;m\n1.234.567;1\n1.100.200.100;1\n")[1] == 1100200100


@pytest.mark.parametrize(
    "numbers",
    [
        ["89014103211118510720", "89014103211118510721"],
        ["-1", "9223372036854775808", "9223372036854775809"],
        ["0.5", "1152921504606846977", "1152921504606846978"],
    ],
)
def test_distinct_numbers_are_never_rounded_into_one(clhist, numbers):
    text = "id\n" + "\n".join(numbers) + "\n"
    (given,) = advice(refusal(clhist, "-c", "id", "--unique", stdin=text))
    assert labels(clhist, "-c", "id", *given, stdin=text) == dict.fromkeys(numbers, 1)
    assert totals(clhist("-c", "id", *SERIAL, stdin=text))[0] == len(numbers)


def test_a_partly_numeric_column_is_neither_dropped_silently_nor_text(clhist):
    text = "x,y\n" + "1,<0.5\n" * 8 + "1,8\n1,9\n"
    run = clhist("stats", "-", *SERIAL, stdin=text)
    assert run.column("column", str) == ["x"]
    (given,) = advice(run.err)
    assert summary(clhist, "-", *given, stdin=text)["y"] == (2, 8, 17)
    (given,) = advice(refusal(clhist, "-c", "y", stdin=text))
    assert labels(clhist, "-c", "y", *given, stdin=text) == {"<0.5": 8, "8": 1, "9": 1}


@pytest.mark.parametrize("skip", [[], ["--skip-bad-rows"]])
def test_text_below_many_empty_cells(clhist, skip):
    text = "x,note,late\n" + "1,,\n" * 400 + "1000,outlier,5\n"
    assert summary(clhist, "-", *skip, stdin=text) == {"x": (401, 0, 1400), "late": (1, 400, 5)}
    assert "empty cells: note" in clhist("stats", "-", *skip, *SERIAL, stdin=text).err
    (given,) = advice(refusal(clhist, "-c", "note", stdin=text))
    assert labels(clhist, "-c", "note", *given, stdin=text) == {"outlier": 1}


@pytest.mark.parametrize(
    "text",
    [
        "day;n;spare\n1;10;\n2;20\n3;30\n",
        "day,n,spare\n1,10\n2,20\n3,30\n",
        "day\tn\tspare\n1\t10\t7\n2\t20\n3\t30\t7\n",
        "n,note\n10\n20,late\n30\n",
    ],
)
def test_empty_last_fields_may_be_left_off(clhist, text):
    run = clhist("-c", "n", "--unique", *SERIAL, stdin=text)
    assert run.column("n") == [10, 20, 30]
    assert "clhist: note: " in run.err


def test_a_cut_off_last_line_is_an_error(clhist):
    assert "cut off" in refusal(clhist, "-c", "n", stdin="day;n;spare\n1;10;\n2;20\n3;3")
    assert "ends after 2 of 3" in refusal(clhist, "-c", "b", stdin="a,b,c\n1,2,3\n4,5,6\n7,8\n")


@pytest.mark.parametrize(
    "text", ["t,v\ns,mV\n0,1\n1,2\n", "# t v\n# s mV\n0 1\n1 2\n", "t\tv\n(s)\t[mV]\n0\t1\n1\t2\n"]
)
def test_units_go_to_the_label(clhist, text):
    assert summary(clhist, "-", stdin=text) == {"t": (2, 0, 1), "v": (2, 0, 3)}
    saved = json.loads(clhist("-c", "v", "--format", "json", *SERIAL, stdin=text).out)
    assert '"name": "v", "label": "v (mV)"' in json.dumps(saved)


def test_marks_for_absent_values(clhist):
    text = "x,y\n1,0\n" + "".join(f"{mark},0\n" for mark in ["#N/A", "None", "<NA>", "\\N", "NaT"])
    assert summary(clhist, "-c", "x", stdin=text) == {"x": (1, 5, 1)}
    for mark in ["#DIV/0!", "#SPILL!", "-", "?"]:
        marked = text + f"2,0\n3,0\n{mark},0\n"
        (given,) = advice(refusal(clhist, "-c", "x", stdin=marked))
        assert summary(clhist, "-c", "x", *given, stdin=marked) == {"x": (3, 6, 6)}
    text = "x\n-999\n-999.0\n5\n#NV\nn.d.\n"
    assert summary(clhist, "-", "--na", "-999,n.d.", "--na", "#NV", stdin=text) == {"x": (1, 4, 5)}


@pytest.mark.parametrize("encoding", ["shift_jis", "euc-kr", "gb18030", "utf-16-le", "iso-2022-jp"])
def test_an_encoding_can_be_given(clhist, encoding):
    data = gzip.compress("山,n\n川,1\n川,2\n".encode(encoding))
    options = ["--encoding", encoding.replace("-le", "le")]
    assert labels(clhist, "-c", "山", *options, stdin=data) == {"川": 2}


def test_a_wrong_encoding_is_refused(clhist):
    assert "iconv -l" in refusal(clhist, "-", "--encoding", "klingon", stdin="1\n", status=2)
    assert "not valid ascii" in refusal(clhist, "-", "--encoding", "ascii", stdin="é\n1\n")
    assert rows(clhist, "-", "--encoding", "latin1", stdin="\ufeff1\n") == [(1,)]
