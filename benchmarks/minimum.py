"""Proven minimum reducts from a table, against plain RC2 and Hitman given the full absorbed CNF."""

from functools import partial

import peers
from harness import best, data_folder, first_call, heading, row

import roughlogic as rl

PATIENCE = 30  # Seconds for each peer, and for the tables where a proof may be out of reach.


def main():
    tables = data_folder(__doc__) / "tables"
    heading()
    near, notes = rl.Neighborhood(0.15), []
    for name, relation in {
        "promoters": None,
        "audiology": None,
        "student-mat": None,
        "optdigits": None,
        "sonar": near,
    }.items():
        table = rl.read_table(tables / f"{name}.csv")
        ours, found = first_call(rl.minimum_reduct, table, jobs=1, relation=relation)
        function = rl.discernibility(table, relation=relation)
        runs = [run for mode in ("rc2", "sorted") if (run := peers.pysat(function, mode, False, PATIENCE))]
        assert all(size == found.size for _, size in runs)
        job = f"minimum of {found.size}, {len(function):,} clauses" + ("" if runs else "; peers stopped unfinished")
        row(job, name, ours, min(runs)[0] if runs else PATIENCE, 2)
        if name == "audiology":  # Here building the clauses, which the peers are spared, takes longer than solving.
            row("the same, from the CNF", name, best(partial(rl.minimum_reduct, function, jobs=1))[0], min(runs)[0], 2)
    for name, relation in {"colon": near, "leukemia": near, "splice": None}.items():
        table = rl.read_table(tables / f"{name}.csv")
        seconds, found = first_call(rl.minimum_reduct, table, timeout=PATIENCE, relation=relation, repeat=1)
        notes.append(f"{name}, all cores: size {found.size}, lower bound {found.lower_bound}, after {seconds:.3g} s")
    print("", *notes, sep="\n")


if __name__ == "__main__":
    main()
