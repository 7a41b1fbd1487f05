"""roughlogic impute."""

import gzip

import pytest

from tests.cli import run

GIVEN = 'code,size,note,d\n007,1.50,"a, b",p\n?,1.50,?,p\n011,,=1+1,q\n011,2.25,=1+1,\n'
FILLED = 'code,size,note,d\n007,1.50,"a, b",p\n007,1.50,"a, b",p\n011,2.25,=1+1,q\n011,2.25,=1+1,q\n'
ARFF = "@relation t\n@attribute a {x,y}\n@attribute d {p,q}\n@data\nx,p\n?,p\n"


@pytest.fixture
def source(tmp_path):
    (tmp_path / "in.csv").write_text(GIVEN)
    return tmp_path / "in.csv"


def test_the_table_goes_to_standard_output_with_its_cells_as_typed(source):
    ran = run("impute", source)
    assert (ran.status, ran.stdout, source.read_text()) == (0, FILLED, GIVEN)
    assert "Filled 4 cells by similarity" in ran.stderr
    assert "Left out" not in ran.stderr


def test_an_output_file_and_the_list_of_fills(source):
    ran = run("impute", source, "--output", source.with_name("out.csv"))
    assert (source.with_name("out.csv").read_text(), source.read_text()) == (FILLED, GIVEN)
    assert ["2", "code", "007", "1", "from", "1"] in [line.split() for line in ran.stdout.splitlines()]


def test_json(source):
    found = run("impute", source, "--json", "--method", "roustida").json()
    assert (found["method"], found["complete"], found["conflicts"], len(found["fills"])) == (
        "roustida",
        True,
        [],
        4,
    )
    assert found["fills"][-1] == {
        "object": 4, "attribute": "d", "value": "q", "round": 1, "donors": [3], "fallback": False,
    }  # fmt: skip


def test_ignored_and_unfilled_cells_stay_as_typed(source):
    assert run("impute", source, "--ignore", "code").stdout == FILLED.replace("p\n007", "p\n?")
    source.write_text("a,b,d\n1,?,p\n?,,q\n")
    ran = run("impute", source, "--no-fallback")
    assert ran.stdout == source.read_text()
    assert "left alone: b" in ran.stderr


def test_a_mean_is_spelled_like_its_column(source):
    source.write_text("a,b,c,d\n007,1,0.5,p\n011,2,1,q\n?,?,?,r\n")
    assert run("impute", source).stdout.splitlines()[-1] == "009,2,0.75,r"


def test_the_input_is_replaced_only_when_named(source):
    assert run("impute", source, "--output", source).status == 0
    assert (source.read_text(), list(source.parent.iterdir())) == (FILLED, [source])


def test_a_time_limit_writes_no_file(source):
    ran = run("impute", source, "--output", source, "--timeout", 0)
    assert (ran.status, source.read_text()) == (3, GIVEN)
    assert "INCOMPLETE" in ran.stdout


@pytest.mark.parametrize("name", ["old.arff", "old.xlsx", "old.csv.gz"])
def test_csv_is_not_written_under_another_formats_name(source, name):
    source.with_name(name).write_text("precious")
    ran = run("impute", source, "--output", source.with_name(name))
    assert (ran.status, source.with_name(name).read_text()) == (2, "precious")


def test_doubtful_text_names_both_options(source):
    source.write_text("region,d\nEU,p\nNA,p\n")
    ran = run("impute", source)
    assert (ran.status, ran.stdout) == (2, "")
    assert "--missing 'NA'" in ran.stderr and "--value 'NA'" in ran.stderr
    assert run("impute", source, "--missing", "NA").stdout == "region,d\nEU,p\nEU,p\n"
    assert run("impute", source, "--value", "NA").stdout == source.read_text()


def test_no_header_is_added_and_tsv_gets_tabs(source):
    source.write_text("x,p\n?,p\n")
    run("impute", source, "--no-header", "--output", source.with_suffix(".tsv"))
    assert source.with_suffix(".tsv").read_text() == "x\tp\nx\tp\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.arff", ARFF.encode()),
        ("t.txt", ARFF.encode()),
        ("t.csv", b"Kiln trials\n\na,d\nx,p\n?,p\n"),
        ("t.csv.gz", gzip.compress(GIVEN.encode())),
    ],
    ids=["arff", "misnamed", "title", "compressed"],
)
@pytest.mark.parametrize("linked", [False, True])
def test_an_input_that_is_more_than_csv_is_never_replaced(tmp_path, name, content, linked):
    source = output = tmp_path / name
    source.write_bytes(content)
    if linked:
        (output := tmp_path / "link.csv").symlink_to(source)
    ran = run("impute", source, "--output", output)
    assert (ran.status, source.read_bytes()) == (2, content)
    assert "would lose" in ran.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_goes_back_in_its_own_dialect(source, encoding, newline):
    text = "größe;art;d\n1,5;é;p\n2,0;ü;q\n{};ß;r\n".replace("\n", newline)
    source.write_bytes(text.format("").encode(encoding))
    assert run("impute", source, "--output", source).status == 0
    assert source.read_bytes() == text.format("1,75").encode(encoding)


def test_the_unnamed_column_of_object_names_stays_unnamed(source):
    source.write_text(",a,d\n0,x,p\n1,,p\n2,y,q\n")
    assert run("impute", source, "--output", source).status == 0
    assert source.read_text() == ",a,d\n0,x,p\n1,x,p\n2,y,q\n"


def test_another_formats_missing_mark_becomes_a_question_mark(tmp_path):
    (tmp_path / "t.lers").write_text("< a a d >\n[ a b d ]\nx u p\nx * p\n* v q\n")
    assert run("impute", tmp_path / "t.lers", "--no-fallback").stdout == "a,b,d\nx,u,p\nx,u,p\n?,v,q\n"
