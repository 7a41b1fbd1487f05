"""Every feature through Python, the command line and scikit-learn, on a tiny table and on large ones.

The tables are generated here and used by no other benchmark. Arguments pick the interfaces; by default, all.
"""

import subprocess
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from harness import best

import roughlogic as rl
from roughlogic.report import report
from roughlogic.sklearn import Discretizer, ReductSelector, RoughImputer, RuleClassifier

SHAPES = {"20 × 6": (20, 6), "5,000 × 24": (5_000, 24), "50,000 × 24": (50_000, 24), "100 × 3,000": (100, 3_000)}
LIMIT = 10  # Seconds, for the jobs that are exponential at worst.
NEAR, ORDERED = rl.Neighborhood(0.1), rl.Dominance(0.9)


def survey(rows, columns):
    """Correlated scores, measurements and text, 1% of the cells missing, and a noisy decision of three classes."""
    random = np.random.default_rng(7)
    traits = random.normal(size=(rows, 5))
    values = traits @ random.normal(size=(5, columns)) / 2 + random.normal(size=(rows, columns)) / 2
    frame = {}
    for k, column in enumerate(values.T):
        score = np.clip(column.round(), -2, 2) + 2
        cells = [
            score,
            np.array(["never", "rarely", "often", "mostly", "always"], object)[score.astype(int)],
            column.round(1),
        ]
        frame[f"q{k + 1}"] = pd.Series(cells[k % 3]).mask(random.random(rows) < 0.01)
    return pd.DataFrame(
        frame | {"d": pd.qcut(values[:, :4].sum(axis=1) + random.normal(size=rows) / 3, 3, labels=False)}
    )


def python_jobs(path):
    table = rl.read_table(path)
    frame, reduct, rules = table.to_frame(), rl.greedy_reduct(table).attributes, rl.rules(table, method="lem2")
    some = table.attributes[:6]
    return {
        "read_table": lambda: rl.read_table(path),
        "Table": lambda: rl.Table(frame),
        "approximations": lambda: rl.approximations(table, some).to_frame(),
        "significances": lambda: rl.significances(table),
        "core": lambda: rl.core(table),
        "reducts, the first 1,000": lambda: rl.reducts(table, limit=1000, timeout=LIMIT),
        "count_reducts": lambda: rl.count_reducts(table, timeout=LIMIT),
        "minimum_reduct": lambda: rl.minimum_reduct(table, timeout=LIMIT),
        "minimum_reduct, slack": lambda: rl.minimum_reduct(table, slack=0.05, timeout=LIMIT),
        "minimum_reduct, tolerance": lambda: rl.minimum_reduct(table, relation=rl.Tolerance(), timeout=LIMIT),
        "minimum_reduct, neighborhood": lambda: rl.minimum_reduct(table, relation=NEAR, timeout=LIMIT),
        "greedy_reduct": lambda: rl.greedy_reduct(table),
        "greedy_reduct, neighborhood": lambda: rl.greedy_reduct(table, relation=NEAR),
        "greedy_reduct, dominance": lambda: rl.greedy_reduct(table, "modified-granularity", relation=ORDERED),
        "disrs": lambda: rl.disrs(table),
        "verify": lambda: rl.verify(table, reduct),
        "verify, neighborhood": lambda: rl.verify(table, reduct, relation=NEAR),
        "thresholds": lambda: rl.thresholds(table, some, relation=ORDERED),
        "discretize": lambda: rl.discretize(table),
        "rules": lambda: rl.rules(table),
        "rules, lem2": lambda: rl.rules(table, method="lem2"),
        "rules, dominance": lambda: rl.rules(table, some, relation=ORDERED),
        "predict": lambda: rules.predict(frame),
        "impute": lambda: rl.impute(table),
        "report": lambda: report(table),
    }


def command_jobs(path):
    def run(*arguments):
        done = subprocess.run(
            [sys.executable, "-m", "roughlogic", *arguments, path], capture_output=True, cwd=path.parent
        )
        assert done.returncode in (0, 1, 3), done.stderr

    lines = [
        "reducts --limit 1000",
        "minimum",
        "greedy",
        "approximate",
        "verify --attributes q1,q2,q3",
        "export --to dimacs",
        "rules --method lem2",
        "sweep",
        "thresholds --alpha 0.9 --attributes q1,q3",
        "discretize --output cut.csv",
        "impute --output filled.csv",
        "report --output report.html",
    ]
    return {line.split()[0]: partial(run, *line.split(), "--timeout", str(LIMIT)) for line in lines}


def sklearn_jobs(path):
    frame = pd.read_csv(path)
    features, classes = frame.drop(columns="d"), frame["d"]
    return {
        "ReductSelector": lambda: ReductSelector().fit_transform(features, classes),
        "Discretizer": lambda: Discretizer().fit_transform(features, classes),
        "RuleClassifier": lambda: RuleClassifier().fit(features, classes).predict(features),
        "RoughImputer": lambda: RoughImputer().fit_transform(features),
    }


def main():
    interfaces = {"python": python_jobs, "command": command_jobs, "sklearn": sklearn_jobs}
    warnings.simplefilter("ignore")
    print(f"| Interface | Job | {' | '.join(SHAPES)} |\n" + "| --- " * (2 + len(SHAPES)) + "|")
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder) / f"{number}.csv" for number in range(len(SHAPES))]
        for path, shape in zip(paths, SHAPES.values()):
            survey(*shape).to_csv(path, index=False)
        for interface in sys.argv[1:] or interfaces:
            jobs = [interfaces[interface](path) for path in paths]
            for name in jobs[0]:
                jobs[0][name]()
                seconds = [best(each[name], 3, enough=1)[0] for each in jobs]
                print(f"| {interface} | {name} | {' | '.join(f'{time:.2g} s' for time in seconds)} |", flush=True)


if __name__ == "__main__":
    main()
