import csv
import io
from datetime import datetime

import pandas as pd
import pytest

from roughlogic import InputError, LimitError, read_table
from tests.readers.looks import cells, names, rows

ARFF = r"""% A comment, with 'one quote
@RELATION 'a b'
@attribute 'sky, today' {Aa, aa, 'it\'s', NA} % a remark
@attribute size numeric
@attribute code{1.1,1.10}
@attribute note string
@attribute d {0,1}
@DATA
Aa, 1.5, 1.1, 'x, y', 1
% between rows
'it\'s',?,1.10,"50 %",0
{0 NA, 4 1}
{}
"""
KEEL = """@relation r
@attribute d {p, q}
@attribute a real[0.0,1.0]
@attribute b integer [0, 5]
@inputs a
@outputs d
@data
p, <null>, 1
q, 0.5, 2
"""
ISF = """**ATTRIBUTES
- id: (nominal)
+ d: [bad, good]
+ price: (continuous)
+ size: [small, medium, large]
+ zone: [1, 2]
decision: d

**PREFERENCES
d: gain
price: cost
size: gain
zone: none

**EXAMPLES
x good 1.5 large 1
y bad ? small 2
**END
"""
LERS = "< x a a d >\n! a comment\n[ id a\n b d ]\n1 * 1..3 p\n2 -\n ? q\n"
RSES = """TABLE "a b"
ATTRIBUTES 3
 "a 1" numeric 1
 b symbolic
 d symbolic
OBJECTS 2
1.5 "x y" 1
MISSING z 2
"""
RSESLIB = "# c\n\\beginheader\nmissing_value x\nd dec, nom\nid skip\na numeric\n\\endheader\np,1,x\nq,2,3\n"
ORANGE = "d\tid\ta\tn\tb\nd\tstring\tc\tc\tlow high\nclass\tmeta\t\tweight\t\np\tx\t~\t2\tlow\nq\ty\t1\t3\t\n"


def test_arff(read):
    table = read(ARFF)
    assert names(table) == ["sky, today", "size", "code", "note", "d"]
    assert rows(table) == [
        ["Aa", 1.5, "1.1", "x, y", 1],
        ["it's", None, "1.10", "50 %", 0],
        ["NA", 0, "1.1", "x, y", 1],
        ["Aa", 0, "1.1", "x, y", 0],
    ]
    assert [column.nominal for column in table.columns] == [True, False, True, True, True]
    assert table.origin.values == ("NA",)


def test_an_escaped_blank_at_the_end_of_a_cell_is_padding(read):
    assert rows(read("@attribute a string\n@attribute d string\n@data\n'x\\ ',c:\\new\n")) == [["x", "c:\\new"]]


def test_keel(read):
    table = read(KEEL)
    assert (table.decisions, table.attributes, cells(table, "a")) == (("d",), ("a",), [None, 0.5])
    assert read(KEEL, "b").attributes == ("d", "a")
    assert read(KEEL, None).decisions == ()


def test_isf(read):
    table = read(ISF)
    assert (table.decisions, table.ignored) == (("d",), ("id",))
    assert table.origin.preferences == {"d": "gain", "price": "cost", "size": "gain", "zone": "none"}
    assert table.column("size").order == ("small", "medium", "large")
    assert table.column("size").codes.tolist() == [1, 0]
    assert table.column("zone").nominal and not table.column("price").nominal


def test_lers(read):
    table = read(LERS)
    assert (table.attributes, rows(table)) == (("a", "b"), [[1, None, "1..3", "p"], [2, None, None, "q"]])


def test_rses(read):
    table = read(RSES)
    assert (names(table), rows(table)) == (["a 1", "b", "d"], [[1.5, "x y", 1], [None, "z", 2]])


def test_rseslib(read):
    table = read(RSESLIB)
    assert (table.decisions, table.attributes, cells(table, "a")) == (("d",), ("a",), [None, 3])


def test_orange(read):
    table = read(ORANGE)
    assert (table.decisions, table.attributes, table.weights.tolist()) == (("d",), ("a", "b"), [2, 3])
    assert (cells(table, "a"), cells(table, "b")) == ([None, 1], ["low", None])
    assert rows(read("a\td\ncontinuous\tdiscrete\n\t\n1\tc\n")) == [[1, "c"]]


def test_rows_of_letters_are_no_orange_header(read):
    assert len(read("x\ty\nc\td\nc\tm\nd\tc\n")) == 3


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ARFF.replace("1.5", "big"), "Line 9, column 'size'.*declared numeric"),
        (ARFF.replace("Aa, 1.5", "AA, 1.5"), "Line 9.*not among"),
        (ARFF.replace("y', 1", "y', 2"), "Line 9.*not among"),
        (ARFF.replace("4 1}", "5 1}"), "Line 12.*indexes below 5"),
        (ARFF.replace("y', 1", "y', 1, {2}"), "Line 9.*weight"),
        (ARFF.replace("size numeric", "size relational"), "Line 4 should be"),
        (ARFF[: ARFF.index("@DATA")], "no line @data"),
        (KEEL.replace("@outputs d", "@outputs e"), "Unknown attribute"),
        (KEEL.replace(", 2\n", "\n"), "line 9 has 2 cells"),
        (ISF.replace("cost", "cots"), "Line 11 should be"),
        (ISF.replace("5 large", "5 huge"), "Line 16.*not among"),
        (LERS.replace("x a a", "x a"), "3 letters"),
        (LERS.replace(" p\n", "\n"), "line 5 has 3 cells"),
        (RSES.replace("OBJECTS 2", "OBJECTS 3"), "OBJECTS 3, but holds 2"),
        (RSESLIB.replace("numeric", "real"), "Line 6 should be"),
        (b"PK\x03\x04 not a workbook", "workbook"),
        (b"PAR1\0 not Parquet", "Parquet"),
    ],
)
def test_bad_files_name_the_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def workbook(sheets, change=lambda book: None):
    book = pytest.importorskip("openpyxl").Workbook()
    book.remove(book.active)
    for name, lines in sheets.items():
        sheet = book.create_sheet(name)
        for line in lines:
            sheet.append(line)
    change(book)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def test_workbook(read):
    day = datetime(2024, 1, 5)
    first = [["Title"], [], ["a", "b", "when", "d"], [1, "007", day, "p"], [2.5, None, day, None]]
    content = workbook(
        {"empty": [], "first": first, "second": [["x", "y"], [1, True]]},
        lambda book: book["first"].merge_cells("D4:D5"),
    )
    table = read(content)
    assert rows(table) == [[1, 7, "2024-01-05", "p"], [2.5, None, "2024-01-05", "p"]]
    assert "'second'" in table.origin.notes[-1]
    assert rows(read(content, sheet="second")) == rows(read(content, sheet=2)) == [[1, "TRUE"]]
    with pytest.raises(InputError, match="Did you mean 'second'"):
        read(content, sheet="secnod")


def test_a_sheet_with_a_cell_in_its_far_corner_is_refused(read):
    with pytest.raises(LimitError, match="cells"):
        read(workbook({"s": [["a", "d"], [1, 2]]}, lambda book: book["s"].cell(1_000_000, 16_000, "x")))


def test_parquet(read):
    frame = pd.DataFrame(
        {
            "n": pd.array([2**53 + 1, None, -9]),
            "s": ["x", "?", None],
            "o": pd.Categorical(["low", "high", "low"], ["low", "high"], ordered=True),
            "d": ["p", "q", "p"],
        }
    )
    table = read(frame.to_parquet(), missing=[-9])
    assert rows(table) == [[2**53 + 1, "x", "low", "p"], [None, None, "high", "q"], [None, None, "low", "p"]]
    assert table.column("o").order == ("low", "high")
    with pytest.raises(InputError, match=r"Row 3, column 'd'.*letter case"):
        read(frame.assign(d=["p", "p", "P"]).to_parquet())


@pytest.mark.parametrize("folder", ["files", "tables"])
def test_public_files_open_as_their_sources_say(data, folder):
    with open(data / folder / "SOURCES.tsv", encoding="utf-8") as file:
        sources = list(csv.DictReader(file, delimiter="\t"))
    for source in sources:
        path = data / folder / (source["name"] + ".csv" * (folder == "tables"))
        name = source.get("decision") or source.get("decision_name")
        number = source.get("decision_column_1based")
        table = read_table(path) if name else read_table(path, None if number == "none" else int(number) - 1)
        missing = sum(int((column.codes < 0).sum()) for column in table.columns)
        found = len(table), len(table.attributes), missing
        assert found == tuple(int(source[key]) for key in ("rows", "condition_columns", "missing_cells")), path
        assert not name or table.decisions == (name,), path
        assert not source["classes"] or len(table.classes.labels) == int(source["classes"]), path
