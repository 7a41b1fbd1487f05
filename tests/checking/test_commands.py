import runpy

import pytest
import sympy

import roughlogic as rl
from tests.checking.tables import AWKWARD, WEATHER, copies
from tests.cli import run

BOTH = "outlook,temperature,wind\noutlook,humidity,wind\n"


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        (["--attributes", "{outlook, humidity, wind}", "--gap"], 0, "the gap is 0"),
        (["--attributes", "outlook,temperature,humidity,wind"], 1, "can go: {temperature, humidity}"),
        (["--attributes", "outlook,wind"], 1, "objects 1 and 9"),
        (["--attributes", ""], 1, "not sufficient"),
        (["--attributes", "wind", "--timeout", "0"], 3, "UNDECIDED"),
        (["--attributes", "play"], 2, "the decision"),
        ([], 2, "either"),
        (["nowhere.txt"], 2, "nowhere.txt"),
    ],
)
def test_verify_a_set(flags, status, words):
    ran = run("verify", WEATHER, *flags)
    assert ran.status == status and words in ran.stdout + ran.stderr


@pytest.mark.parametrize(
    ("text", "verdict"),
    [(BOTH, "correct"), (BOTH * 2, "duplicates"), (BOTH + "wind", "wrong"), (BOTH.split()[0], "incomplete")],
)
def test_verify_a_list_and_certify_only_a_true_one(text, verdict, tmp_path):
    (tmp_path / "list").write_text(text)
    ran = run("verify", WEATHER, tmp_path / "list", "--json", "--certificate", tmp_path / "p")
    assert (ran.status, ran.json()["verdict"]) == (int(verdict != "correct"), verdict)
    assert (tmp_path / "p.drat").exists() is (verdict == "correct")


def test_a_larger_reduct_is_not_certified(tmp_path):
    (table := tmp_path / "t.csv").write_text("a,b,c,d\n0,0,0,0\n1,1,0,1\n1,0,1,1\n")
    ran = run("verify", table, "--attributes", "b,c", "--certificate", tmp_path / "p")
    assert ran.status == 1 and "{a} is a smaller one" in ran.stdout and list(tmp_path.iterdir()) == [table]


@pytest.mark.parametrize("target", ["completeness-proof", "minimum-proof"])
def test_export_a_proof(target, tmp_path):
    files = run("export", WEATHER, "--to", target, "-o", tmp_path / "p", "--json").json()["files"]
    drup = pytest.importorskip("drup")
    assert drup.check_proof_from_files(*files[:2]).outcome == drup.Outcome.VALID


def test_export_keeps_names(tmp_path):
    copies(AWKWARD).to_csv(table := tmp_path / "t.csv", index=False)
    function = rl.discernibility(rl.read_table(table))
    assert sympy.sympify(run("export", table, "--to", "sympy").stdout) == function.to_sympy()
    assert run("export", table, "--to", "latex", "--dnf").stdout == f"${function.to_latex('dnf')}$\n"
    assert run("export", table, "--to", "wcnf", "--costs", "E=2.5").stdout == function.to_wcnf({"E": 2.5})
    assert run("export", table, "--json").json()["clauses"] == [AWKWARD]
    assert run("export", table, "-o", tmp_path / "f.cnf").status == 0
    assert run("cnf", tmp_path / "f.cnf", "--json").json()["reducts"] == [[name] for name in AWKWARD]


def test_the_other_exports_and_the_cnf_command(tmp_path):
    assert run("export", WEATHER, "--to", "matrix-csv").stdout.startswith('"object",1,2,3')
    assert run("export", WEATHER, "--to", "matrix-latex").stdout.endswith("\\end{tabular}\n")
    counted = run("export", WEATHER, "--to", "roles", "--count", "--json").json()["roles"]
    assert [row["reducts"] for row in counted] == [2, 1, 1, 2]
    (path := tmp_path / "f.cnf").write_text("p cnf 4 2\n1 2 0\n1 3 0\n")
    assert run("cnf", path).stdout.endswith("{1}\n{2, 3}\n")
    assert run("cnf", path, "--count", "--json").json()["count"] == 2
    assert run("cnf", path, "--minimum", "--json").json()["attributes"] == [1]
    assert "In none: {4}" in run("cnf", path, "--roles").stdout
    assert run("cnf", path, "--minimum", "--count").status == 2


@pytest.mark.parametrize(
    ("flags", "status"),
    [(["--dnf", "--limit", "1"], 2), (["--to", "wcnf", "--dnf"], 2), (["--to", "pdf"], 2), (["--timeout", "0"], 3)],
)
def test_a_refused_export_writes_nothing(flags, status, tmp_path):
    assert run("export", WEATHER, "-o", tmp_path / "f", *flags).status == status
    assert not list(tmp_path.iterdir())


def test_an_input_is_not_overwritten(tmp_path):
    (table := tmp_path / "t.csv").write_text(WEATHER.read_text())
    (listed := tmp_path / "list.json").write_text(BOTH)
    assert run("export", table, "-o", table).status == 2
    assert run("verify", table, listed, "--certificate", tmp_path / "list").status == 2
    assert (table.read_text(), listed.read_text()) == (WEATHER.read_text(), BOTH)


def test_audit(tmp_path, examples):
    (mine := tmp_path / "mine.py").write_text("def every(table):\n    print('noise')\n    return table.attributes\n")
    assert run("audit", WEATHER).status == 0
    ran = run("audit", WEATHER, examples / "flu.csv", "--ignore", "1", "--heuristic", f"{mine}:every", "--json")
    assert [row["size"] for row in ran.json()["rows"]] == [3, 2]
    assert run("audit", WEATHER, "--heuristic", f"{mine}:every").status == 1
    for wrong in (f"{mine}:other", f"{tmp_path}/none.py:f", "entropie"):
        assert run("audit", WEATHER, "--heuristic", wrong).status == 2


@pytest.mark.parametrize(
    ("script", "words"), [("verify_heuristic", "Counter-example"), ("logic_research", "Certificate")]
)
def test_the_examples_run(script, words, examples, capsys):
    runpy.run_path(str(examples / f"{script}.py"), run_name="__main__")
    assert words in capsys.readouterr().out
