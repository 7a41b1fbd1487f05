"""Growth with the rows, and streaming in flat memory."""

from pathlib import Path

from harness import data_folder, in_process

HEAD = f"""
import sys, time
sys.path.insert(0, {str(Path(__file__).parent)!r})
import generated, harness, roughlogic as rl
"""


def main():
    promoters = str(data_folder(__doc__) / "tables" / "promoters.csv")
    print("| Job | Time | Peak memory |\n| --- | --- | --- |")
    for rows in (100_000, 1_000_000):
        seconds, peak = in_process(
            HEAD + f"table = rl.Table(generated.planted({rows}))\n"
            "seconds, found = harness.best(lambda: rl.reducts(table))\n"
            "assert len(found) == generated.PLANTED_REDUCTS\nprint(seconds)"
        )
        print(f"| all reducts of {rows:,} rows × 30, planted | {float(seconds):.3g} s | {peak:.0f} MB |")
    for limit in (10**7, 10**8):
        jobs = {
            "`iter_reducts`": f"stream = rl.iter_reducts(rl.read_table({promoters!r}), limit={limit})\n"
            f"assert sum(1 for _ in stream) == {limit}",
            "`--output`": "from roughlogic.cli.app import run\n"
            f"assert run(['reducts', {promoters!r}, '--limit', '{limit}', '--output', os.devnull]) == 0",
        }
        for name, job in jobs.items():
            printed, peak = in_process(
                f"{HEAD}import os\nstart = time.perf_counter()\n{job}\nprint(time.perf_counter() - start)"
            )
            print(f"| {limit:,} reducts of promoters, {name} | {float(printed.split()[-1]):.3g} s | {peak:.0f} MB |")


if __name__ == "__main__":
    main()
