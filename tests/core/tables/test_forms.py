"""Files as people save them give the same columns as their clean twins."""

import json
import zipfile
from datetime import date, datetime, time, timedelta
from io import BytesIO

import numpy as np
import openpyxl
import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from core import InputError, read_table
from core.tables import AmbiguityError, choose_points, limits, suggest_columns
from tests.core.tables.sheets import column_of, read, reasons
from tests.workbooks import workbook

NAN = float("nan")
TWIN = [[1, 2, 3], [1500.5, -2.25, 30]]


def numbers(table):
    return [table.column(index).tolist() for index in table.numeric]


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,1500.5\n2,-2.25\n3,30\n",
        "x,y\r1,1500.5\r2,-2.25\r3,30",
        "x;y\r\n1;1.500,5\r\n2;-2,25\r\n3;30\r\n",
        "x\ty\n1\t1 500,5\n2\t−2,25\n3\t30\n",
        "x，y\n１，１５００．５\n２，－２．２５\n３，３０\n",
        'x, y\n1, "1,500.5"\n2, (2.25)\n3, 3e1\n',
        'x,y\n1,"NT$1,500.50"\n2,-NT$2.25\n3,NT$30\n',
        "x;y\n1;1'500.5 €\n2;2.25-\n3;30 €\n",
        "x,y\n1 s,1500.5%\n2 s,-2.25 %\n3 s,30%\n",
        "sep=;\nx;y\n1;1500,5\n2;-2,25\n3;30\n",
        "Results, spring term\n\nx,y\n1,1500.5\n\n2,-2.25\n  \n3,30\n,\n\nSource: a survey, by post\n",
        "Author,Ann\nRows,3\nExported,2024-01-01\n\nx,y\n1,1500.5\n2,-2.25\n3,30\n",
        "Rows,3\nx,y\n1,1500.5\n2,-2.25\n3,30\n",
        "# made by hand, at 12:30\n# x y\n1 1500.5\n2 -2.25\n# 9 9\n3 30\n",
        "# 5,6\nx,y\n1,1500.5\n# 9,9\n2,-2.25\n3,30\n",
        "x,y,\n1,1500.5,\n2,-2.25,\n3,30,\n",
        "x,y\n1,1500.5,\n2,-2.25,\n3,30,\n",
        ",,\n,x,y\n,1,1500.5\n,2,-2.25\n,3,30\n",
        "x,y\n1,1500.5\n2,-2.25\n3,30\nTotal,1528.25\nAverage,509.4\n",
        "  x        y\n  1   1500.5\n  2    -2.25\n  3       30\n",
        "Trial one\n\nx        y\n---  -----\n1   1500.5\n2    -2.25\n3       30\n",
        "```\n| x | y |\n|---|---|\n| 1 | 1500.5 |\n| 2 | -2.25 |\n| 3 | 30 |\n```\n",
        "x,1,2,3\ny,1500.5,-2.25,30\n",
        "x,y\n1,1500.5\n2,-2.25\n3,30\n\nslope,error\n4,5\n",
    ],
)
def test_a_file_gives_the_same_points_as_its_clean_twin(text):
    table = read(text)
    points = choose_points(table, "x", "y")
    assert [points.x.tolist(), points.y.tolist()] == TWIN
    assert [table.names[index] for index in suggest_columns(table)] == ["x", "y"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp950", "gbk"])
@pytest.mark.parametrize("repeats", [1, 500])
def test_encodings(encoding, repeats):
    names = ["身高", "体重" if encoding == "gbk" else "體重"]
    table = read_table(
        (",".join(names) + "\r\n" + "150,45\r\n160,52\r\n170,59\r\n" * repeats).encode(encoding)
    )
    assert table.names == names
    assert len(table.rows) == 3 * repeats
    assert_allclose(np.polyfit(table.column(0), table.column(1), 1), [0.7, -60])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("form", ["£{}.00", "€{}", "{}°", "¥{}", "{}％", "{}\u00a0€"])
@pytest.mark.parametrize("rows", [3, 40, 400])
def test_valid_utf_8_is_never_taken_for_another_encoding(encoding, form, rows):
    text = "year,price\n" + "".join(f"{row},{form.format(row)}\n" for row in range(rows))
    assert read_table(text.encode(encoding)).column("price").tolist() == list(range(rows))


def test_a_named_encoding_is_used_or_refused():
    data = "Größe;Preis €\n1;2\n3;4\n".encode("cp1252")
    assert read_table(data).names == read_table(data, encoding="cp1252").names == ["Größe", "Preis €"]
    with pytest.raises(InputError, match="not text in UTF-8"):
        read_table(data, encoding="utf_8")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("1,2\n3,4\n", ["A", "B"]),
        ("1,5;2,5\n3,5;4,5\n", ["A", "B"]),
        ("a,a,a (2)\n1,2,3\n4,5,6\n", ["a", "a (2)", "a (2) (2)"]),
        ("time,height\n(s),(m)\n1,2\n3,4\n", ["time (s)", "height (m)"]),
        ("n,height\n,cm\n1,2\n3,4\n", ["n", "height / cm"]),
        (
            ",Men,,Women,\nage,n,%,n,%\n1,2,3,4,5\n6,7,8,9,1\n",
            ["age", "Men / n", "Men / %", "Women / n", "Women / %"],
        ),
        ("Country,2019,2020\nPeru,1,2\nChad,3,4\nFiji,5,6\n", ["Country", "2019", "2020"]),
        (
            "Updated,2024-05-01\n\nName,Code,1960,1961\nPeru,PE,1,2\nChad,TD,3,4\n",
            ["Name", "Code", "1960", "1961"],
        ),
        ("name,born,died\nAnn,1900,1990\nBo,1910,1980\n", ["name", "born", "died"]),
        ("x,2020\n1,2\n3,4\n", ["x", "2020"]),
        ('city "body mass" n\n"New York" 1.5 10\n"La Paz" 30.25 3\n', ["city", "body mass", "n"]),
        ('"x" "y"\n"1" 5 6\n"2" 7 8\n', ["A", "x", "y"]),
        ("x,y\na,5,6\nb,7,8\n", ["A", "x", "y"]),
        ("<b>x</b>,$\\alpha$ **y**,=1+1\n1,2,3\n4,5,6\n", ["<b>x</b>", "$\\alpha$ **y**", "=1+1"]),
    ],
)
def test_headers(text, names):
    table = read(text)
    assert table.names == names
    assert len(table.rows) >= 2
    assert not np.isnan(table.column(len(names) - 1)).any()


def test_the_user_can_say_where_the_data_starts():
    table = read("10,20\n1,2\n3,4\n", first_row=2)
    assert (table.names, numbers(table)) == (["10", "20"], [[1, 3], [2, 4]])


def test_a_gap_in_aligned_text_stays_in_its_column():
    table = read(
        "city       body mass  rate\n"
        "New York          12   1.5\n"
        "Amsterdam              2.5\n"
        "La Paz                 3.5\n"
        "Oslo              14\n"
        "Rome              15   4.5\n"
        "Bern              16   5.5\n"
    )
    assert table.names == ["city", "body mass", "rate"]
    assert_array_equal(numbers(table), [[12, NAN, NAN, 14, 15, 16], [1.5, 2.5, 3.5, NAN, 4.5, 5.5]])


def test_a_short_row_of_unaligned_text_is_not_shifted():
    points = choose_points(read("a b c\n1 2 3\n100 200 300\n40 50\n7 8000 9\n"), "a", "b")
    assert points.x.tolist() == [1, 100, 7]
    assert list(reasons(points).values()) == [[4]]


@pytest.mark.parametrize(
    "mark", ["", "NA", "n/a", "NaN", "null", "-", "—", ".", "..", "***", "?", "#N/A", "#DIV/0!"]
)
def test_missing_values_are_left_out_and_listed(mark):
    points = choose_points(read(f"x,y\n1,3\n2,{mark}\n3,7\n4,9\n"), 0, 1)
    assert (points.x.tolist(), points.y.tolist()) == ([1, 3, 4], [3, 7, 9])
    assert reasons(points) == {"no value for “y”": [3]}


@pytest.mark.parametrize(
    "cell", ["about 5", "<0.1", "10²", "1½", "1.2k", "500 g", "1-2", "1,23,4", "0x1F", "12 34"]
)
def test_a_doubtful_cell_is_never_read_as_some_number(cell):
    points = choose_points(column_of(cell, "2 kg", "3 kg"), 0, 1)
    assert points.x.tolist() == [2, 3]
    assert reasons(points) == {f"no usable value for “v”, such as “{cell}”": [2]}


def test_a_bare_number_among_percentages_is_not_guessed():
    assert_array_equal(column_of("5%", "0.1", "15%", "0", "20%").column(0), [5, NAN, 15, 0, 20])


def test_a_code_for_missing_is_left_out_until_called_a_number():
    cells = ("315.2", "-99.99", "317", "320")
    assert_array_equal(column_of(*cells).column(0), [315.2, NAN, 317, 320])
    assert column_of(*cells, answers={"code:0": "number"}).column(0)[1] == -99.99
    assert column_of("-99", "-50", "0", "50").column(0)[0] == -99


@pytest.mark.parametrize(
    ("cells", "separator", "key", "expected"),
    [
        (['"1,234"', '"2,500"'], ",", "decimal:0", {"point": [1234, 2500], "comma": [1.234, 2.5]}),
        (["1.234", "12"], ";", "decimal:0", {"point": [1.234, 12], "comma": [1234, 12]}),
        (["03/04/1970", "01/02/1970"], ",", "order:0", {"day": [92, 31], "month": [62, 1]}),
        (["24/01/05", "24/01/16"], ",", "order:0", {"day": [12807, 16824], "year": [19727, 19738]}),
    ],
)
def test_an_ambiguity_is_named_and_can_be_settled(cells, separator, key, expected):
    with pytest.raises(AmbiguityError, match=cells[0].strip('"')) as caught:
        column_of(*cells, separator=separator).column(0)
    assert (caught.value.question.key, list(caught.value.question.options)) == (key, list(expected))
    for answer, values in expected.items():
        assert column_of(*cells, separator=separator, answers={key: answer}).column(0).tolist() == values


def test_the_rest_of_the_file_settles_an_ambiguity():
    assert numbers(read("x;y\n1;500,5\n2;1.000,5\n3;1.500,5\n"))[1] == [500.5, 1000.5, 1500.5]
    assert numbers(read("x,y\n1.234,1\n2.500,2\n"))[0] == [1.234, 2.5]
    assert numbers(read("x;y\n" + "1.234;1\n" * 1500 + "1.234.567;1\n"))[0][0] == 1234
    table = read("x;y\n1.234;0,5\n2.500;1,5\n")
    assert table.column(0).tolist() == [1234, 2500]
    assert [question.answer for question in table.read(0).questions] == ["comma"]


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%Y.%m.%d",
        "%d/%m/%Y",
        "%m/%d/%y",
        "%d.%m.%Y",
        "%d %b %Y",
        "%B %d, %Y",
        "%d-%b-%y",
        "%Y年%m月%d日",
        "113/%m/%d",
        "%Y%m%d",
        "%Y-%m-%dT00:00:00Z",
        "%a, %d %b %Y 12:00 AM",
    ],
)
def test_dates_become_days_since_the_first(form):
    days = [date(2024, 1, 1), date(2024, 1, 3), date(2024, 2, 29)]
    points = choose_points(column_of(*(day.strftime(form) for day in days)), 0, 1)
    assert points.x.tolist() == [0, 2, 59]
    assert str(points.x_axes[0].describe("t")) == "t (days since 2024-01-01)"
    assert points.x_axes[0].to_dates(points.x).astype("datetime64[D]").tolist() == days


@pytest.mark.parametrize(
    ("cells", "unit", "expected"),
    [
        (["2024-03-10 01:00", "2024/3/10 下午 01:30:00"], "hour", [0, 12.5]),
        (["2024-01-01T12:00+08:00", "2024-01-01T05:00:30.5Z"], "second", [0, 3630.5]),
        (["11:50:00 AM", "12:10:00 PM"], "minute", [0, 20]),
        (["2023-12", "2024-01", "2024-02"], "day", [0, 31, 62]),
        (["Dec-23", "Feb-24"], "day", [0, 62]),
        (["2010-11", "2011-12", "2012-13"], None, [2010, 2011, 2012]),
        (["2023Q4", "2024 Q1"], "day", [0, 92]),
        (["2024-02-30", "2024-03-01", "2024-03-08"], "week", [0, 1]),
    ],
)
def test_times(cells, unit, expected):
    assert choose_points(column_of(*cells), 0, 1, time_unit=unit).x.tolist() == expected


def test_a_slope_per_day():
    table = read("x,y\n2024-01-01,5\n2024-01-03,6\n2024-01-11,10\n")
    points = choose_points(table, *suggest_columns(table))
    assert points.x_axes[0].unit == "day"
    assert_allclose(np.polyfit(points.x, points.y, 1), [0.5, 5])
    assert_allclose(np.polyfit(table.column(0), table.column(1), 1)[0], 0.5)


def test_totals_are_left_out_listed_and_can_be_put_back():
    text = (
        "film,x,y\nUp,1,10\nTotal Recall,2,25\nOld Total,3,35\nJaws,4,7\nHer,5,8\nAlien,6,9\n合　計,16,59\n"
    )
    points = choose_points(read(text), "x", "y")
    assert points.x.tolist() == [1, 2, 4, 5, 6]
    assert reasons(points) == {"labelled as a total, such as “Old Total”": [4, 8]}
    assert len(choose_points(read(text, keep_totals=True), "x", "y").x) == 7
    assert len(read("sex,x,y\nTotal,1,2\nTotal,3,4\n").rows) == 2


@pytest.mark.parametrize("padding", [0, 3000])
def test_odd_rows_are_found_wherever_they_lie(padding):
    text = "Title\nx,y\n" + "1,2\n" * (padding + 5) + "\n3,1,234\n4,oops\nTotal,9\n5,6\nSource: us\n"
    points = choose_points(read(text), 0, 1)
    assert (len(points.x), points.rows[-1] - padding) == (padding + 6, 12)
    assert sorted(row - padding for rows in reasons(points).values() for row in rows) == [9, 10, 11, 13]


def test_row_numbers_hold_in_a_long_rectangular_file():
    text = 'A title\n"x\n(s)",y,note\n' + '1,2,"a\nb"\n' * 3000 + "\n3,,\n4,5,\n"
    assert reasons(choose_points(read(text), 0, 1)) == {"no value for “y”": [3004]}


@pytest.mark.parametrize("late", ["nan", "", "oops", "1e3"])
@pytest.mark.parametrize("title", ["", "Title\n\n"])
def test_a_long_file_of_plain_numbers_is_read_to_the_last_bit(late, title):
    x, y = np.random.default_rng(0).normal(size=(2, 3000))
    lines = [f"{a!r},{b!r}" for a, b in zip(x.tolist(), y.tolist(), strict=True)]
    lines[2000] = f"{x[2000]},{late}"
    y[2000] = 1000 if late == "1e3" else NAN
    points = choose_points(read(title + "x,y\n" + "\n".join(lines)), "x", "y")
    assert_array_equal([points.x, points.y], [x[~np.isnan(y)], y[~np.isnan(y)]])
    assert list(reasons(points).values()) == ([] if late == "1e3" else [[2002 + title.count("\n")]])


@pytest.mark.parametrize(("label", "left_out"), [("south", []), ("Subtotal", [[2002]])])
def test_a_long_file_with_text_dates_and_a_late_column(label, left_out):
    lines = [f"north,{np.datetime64(day, 'D')},{day},{day if day > 1500 else ''}" for day in range(3000)]
    lines[2000] = lines[2000].replace("north", label)
    table = read("area,day,y,late\n" + "\n".join(lines))
    points = choose_points(table, "day", "y", time_unit="day")
    assert_array_equal(points.x, points.y)
    assert (len(points.y), list(reasons(points).values())) == (3000 - len(left_out), left_out)
    assert table.numeric == [1, 2, 3]
    assert table.column("late")[-1] == 2999


@pytest.mark.parametrize(
    ("tail", "more", "left_out"),
    [
        (["", "Source: us"], 0, [3003]),
        (["Source: 我們;", ""], 0, [3002]),
        (["One;two;three"], 0, [3002]),
        (['"Two', 'lines"'], 0, [3002]),
        (["Total;9", "Source: us"], 0, [3002, 3003]),
        (["7", "1;2;3", "0,5;2"], 1, [3002, 3003]),
    ],
)
@pytest.mark.parametrize("encoding", ["utf_8", "utf_16"])
def test_the_end_of_a_long_file(tail, more, left_out, encoding):
    points = choose_points(read_table("\r\n".join(["x;y", *["0,5;2"] * 3000, *tail]).encode(encoding)), 0, 1)
    assert (points.x.tolist(), points.y.tolist()) == ([0.5] * (3000 + more), [2] * (3000 + more))
    assert points.rows[:3000].tolist() == list(range(2, 3002))
    assert sorted(row for rows in reasons(points).values() for row in rows) == left_out


@pytest.mark.parametrize(("separator", "decimal"), [(",", "."), (";", ","), ("\t", ".")])
@pytest.mark.parametrize(("line", "left_out"), [("1.5|", [[2002]]), ("NA|NA", [[2002]]), ("|", []), ("", [])])
def test_gaps_in_a_long_file_are_listed_and_blank_rows_are_not(separator, decimal, line, left_out):
    lines = [f"{row}.5|{row}.125" if row % 2 else f"{row}.5|{row}.25" for row in range(3000)]
    lines[2000] = line
    table = read("\n".join(["x|y", *lines]).replace(".", decimal).replace("|", separator))
    points = choose_points(table, "x", "y")
    assert points.y.tolist() == [row + (0.125 if row % 2 else 0.25) for row in range(3000) if row != 2000]
    assert list(reasons(points).values()) == left_out
    assert table.cells(1, [1501]).to_pylist() == [f"1501{decimal}125"]


def test_a_late_accent_is_read_in_its_encoding():
    table = read_table(("x,y,town\n" + "1,2,Bern\n" * 3000 + "3,4,Zürich\n").encode())
    assert table.cells(2, [3000]).to_pylist() == ["Zürich"]


def test_xlsx_opens_at_the_first_sheet_with_a_table():
    data = workbook(
        Notes=[["Read me", 2024]],
        Data=[
            ["Title"],
            [],
            ["when", "y", "lap"],
            [datetime(1970, 1, 2), 1.234, time(6)],
            [date(1970, 1, 4), 0.1 + 0.2, timedelta(hours=36)],
        ],
        More=[["a", "b"], [1, 2], [3, 4]],
    )
    table = read_table(data)
    assert (table.sheet, table.sheets, table.rows.tolist()) == ("Data", ["Notes", "Data", "More"], [4, 5])
    assert_allclose(numbers(table), [[1, 3], [1.234, 0.3], [0.25, 1.5]], rtol=1e-15)
    assert numbers(read_table(data, sheet="More")) == [[1, 3], [2, 4]]


def test_xls():
    book, saved = xlwt.Workbook(), BytesIO()
    sheet = book.add_sheet("表")
    for column, cells in enumerate([["x", *TWIN[0]], ["y", *TWIN[1]]]):
        for row, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(saved)
    assert numbers(read_table(saved.getvalue())) == TWIN


def archive(name, content):
    saved = BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr(name, content)
    return saved.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n,,\n", "empty"),
        (b"x\n1\n2\n3\n", "Only one column"),
        (b"price\n1,5\n2,25\n3\n", "Only one column"),
        (b"name,x\nAnn,1\nBo,2\n", "Only one column"),
        (b"a,b\nc,d\n", "no numbers"),
        (b"x,y\n", "no numbers"),
        (b"#\n\n\nsee page2 here\n", "no numbers"),
        (b"x,y\n1,2\n", "at least two rows"),
        (b"%PDF-1.7\n1 0 obj\n", "PDF"),
        (b"<html><table><tr><td>1", "web page"),
        (bytes(range(256)) * 4, "not text|no numbers|Only one"),
        (archive("word/document.xml", "hello"), "not an xlsx workbook"),
        (workbook(Data=[[1, 2], [3, 4]])[:900], "damaged"),
        (b"x,y\n1,2\n2,inf\n3,4\n", "infinite in row 3"),
        ("x,y\n1,2\n2,−∞\n3,4\n".encode(), "infinite in row 3"),
        (b"x,y\n1,2\n1e200,3\n", "row 3 .* overflows"),
        (b"x,y\n1,5,2,5\n2,5,3,5\n", "more cells than the header"),
        (b'x,y\n1,2\n2,3\n3,"4\n5,6\n7,8\n', "Row 4 opens a quotation mark"),
        (b'n,x,y\n"A,1,2\nB,3,4\n"C",5,7\nD,6,8\n', "Row 2 opens a quotation mark"),
        (b"1 " * 500_000, "line is longer"),
        (b"1 " * 3000, "2,000 columns"),
        (b"1," * 3000 + b"\n", "2,000 columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_names_its_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        choose_points(read_table(data), 0, 1)


@pytest.mark.parametrize(
    ("limit", "data", "cause"),
    [
        ("MAX_BYTES", b"1,2\n" * 2000, "larger than"),
        ("MAX_ROWS", b"1,2\n" * 2000, "1,500 rows"),
        ("MAX_UNPACKED_BYTES", workbook(Data=[[1, 2], [3, 4]]), "unpacks"),
    ],
    ids=["bytes", "rows", "unpacked"],
)
def test_limits(monkeypatch, limit, data, cause):
    monkeypatch.setattr(limits, limit, 1500)
    with pytest.raises(InputError, match=cause):
        read_table(data)


def test_a_stray_cell_far_down_a_sheet_is_refused_before_it_is_loaded():
    book, saved = openpyxl.Workbook(), BytesIO()
    book.active["A1"], book.active["ZZ1000000"] = 1, 2
    book.save(saved)
    with pytest.raises(InputError, match="cells"):
        read_table(saved.getvalue())


@given(
    st.lists(st.tuples(*[st.integers(-(10**9), 10**9)] * 2), min_size=2, max_size=12),
    st.sampled_from(
        [(",", ".", ""), (";", ",", "."), ("\t", ".", ","), (";", ",", "\u202f"), ("   ", ".", ",")]
    ),
    st.sampled_from(["", "A title\n\n", "# 3 comments, 2024\n"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_any_numbers_survive_any_style(cents, style, title, line_end):
    separator, decimal, group = style
    marks = str.maketrans({".": decimal, ",": group})
    lines = [separator.join(f"{cent / 100:,.2f}".translate(marks) for cent in row) for row in cents]
    text = (title + "\n".join([f"x{separator}y", *lines])).replace("\n", line_end)
    # Any numbers may by chance look like a total or a code.
    table = read(text, keep_totals=True, answers={"code:0": "number", "code:1": "number"})
    assert table.names == ["x", "y"]
    assert_array_equal(np.transpose(numbers(table)), np.array(cents) / 100)


@given(
    st.lists(st.sampled_from([*'12,;\t "\n\n\r.-#:/e%(\0', "x", "Total", "1,2\n", "2024-01-01"]), max_size=40)
)
def test_any_text_gives_points_or_a_message(pieces):
    try:
        table = read("".join(pieces))
        points = choose_points(table, *suggest_columns(table))
    except InputError as error:
        outcome = len(str(error))
    else:
        outcome = np.isfinite([points.x, points.y]).all()
    assert outcome


def test_published_tables(outside_data):
    for name, expected in json.loads((outside_data / "messy/expected.json").read_text("utf-8")).items():
        data = (outside_data / "messy" / name).read_bytes()
        for keep_totals, line in ((False, expected), (True, expected.get("if_subtotals_kept", expected))):
            table = read_table(data, keep_totals=keep_totals)
            points = choose_points(table, expected["x_index"], expected["y_index"])
            assert len(points.y) == line["usable_rows"], name
            assert expected["y"] in points.y_name
            assert_allclose(np.polyfit(points.x, points.y, 1), [line["slope"], line["intercept"]], rtol=1e-9)
