"""The peers. Those with licences, requirements or running times of their own get a process of their own."""

import csv
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import best, load_module

HITMAN_MODES = ("sorted", "mcs", "lbx", "sat")


def _run(code, *arguments, python=sys.executable, timeout=None):
    """What the code prints, as JSON. None if it takes longer than `timeout`."""
    try:
        done = subprocess.run(
            [python, "-c", code, *map(str, arguments)], capture_output=True, text=True, timeout=timeout
        )
    except subprocess.TimeoutExpired:
        return None
    if done.returncode:
        raise RuntimeError(done.stderr)
    return json.loads(done.stdout.splitlines()[-1])


def yardstick(data, name):
    """The seconds of its clause building and search, without its encoding, and its count."""
    module = sys.modules.get("yardstick") or load_module(data.parent / "yardstick.py")
    module.run([["0", "0"], ["1", "1"]])
    with open(data / "tables" / f"{name}.csv", newline="") as file:
        rows = list(csv.reader(file))[1:]
    runs = []
    best(lambda: runs.append(module.run(rows)))
    return min(build + search for _, _, build, search in runs), runs[0][1]


def hpivalid(path):
    """The seconds of its search on loaded rows without duplicates, on one thread, and its count."""
    return _run(
        """
import sys, time, desbordante, pandas
frame = pandas.read_csv(sys.argv[1], dtype=object, keep_default_na=False).drop_duplicates()
times = []
while len(times) < 5 and sum(times) < 3:
    algorithm = desbordante.ucc.algorithms.HPIValid()
    algorithm.load_data(table=frame)
    start = time.perf_counter()
    algorithm.execute()
    times.append(time.perf_counter() - start)
print([min(times), len(algorithm.get_uccs())])
""",
        path,
    )


def pysat(function, mode, everything, timeout):
    """Hitman in one of its modes, or plain RC2: its seconds, and the count or the least size. None if too slow."""
    place = {name: k + 1 for k, name in enumerate(function.names)}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "clauses.json"
        path.write_text(json.dumps([[place[name] for name in clause] for clause in function.clauses]))
        return _run(
            """
import json, sys, time
from pysat.examples.hitman import Hitman
from pysat.examples.rc2 import RC2
from pysat.formula import WCNF
clauses, mode, everything = json.load(open(sys.argv[1])), sys.argv[2], sys.argv[3] == "True"
def solve():
    if mode == "rc2":
        formula = WCNF()
        formula.extend(clauses)
        for variable in {literal for clause in clauses for literal in clause}:
            formula.append([-variable], weight=1)
        with RC2(formula) as rc2:
            rc2.compute()
            return rc2.cost
    with Hitman(bootstrap_with=clauses, htype=mode, solver="mgh" if mode == "sat" else "g3") as hitman:
        return sum(1 for _ in hitman.enumerate()) if everything else len(hitman.get())
times = []
while len(times) < 3 and sum(times) < 1:
    start = time.perf_counter()
    answer = solve()
    times.append(time.perf_counter() - start)
print([min(times), answer])
""",
            path,
            mode,
            everything,
            timeout=timeout,
        )


def scikit_rough(python, path, measure, timeout):
    """The seconds of its greedy reduct on encoded data, and the size. None if too slow."""
    return _run(
        """
import sys, time, pandas
from skrough import disorder_measures
from skrough.algorithms.reducts import get_approx_reduct_greedy_heuristic as greedy
cells = pandas.read_csv(sys.argv[1], dtype=str).apply(lambda column: pandas.factorize(column)[0]).to_numpy()
measure = getattr(disorder_measures, sys.argv[2])
greedy(cells[:50, :-1], cells[:50, -1], measure, epsilon=0, seed=0)
start = time.perf_counter()
found = greedy(cells[:, :-1], cells[:, -1], measure, epsilon=0, seed=0)
print([time.perf_counter() - start, len(found[0].attrs)])
""",
        path,
        measure,
        python=python,
        timeout=timeout,
    )
