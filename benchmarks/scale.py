"""Growth with the rows, and streaming in flat memory."""

import tempfile
from pathlib import Path

from generated import random_digits
from harness import data_folder, in_process

HEAD = f"""
import os, sys, time
sys.path.insert(0, {str(Path(__file__).parent)!r})
import generated, harness, roughlogic as rl
"""


def main():
    promoters = str(data_folder(__doc__) / "tables" / "promoters.csv")
    print("| Job | Time | Peak memory |\n| --- | --- | --- |")
    for rows in (100_000, 1_000_000):
        seconds, peak = in_process(
            HEAD + f"table = rl.Table(generated.planted({rows}))\n"
            "seconds, found = harness.first_call(rl.reducts, table)\n"
            "assert len(found) == generated.PLANTED_REDUCTS\nprint(seconds)"
        )
        print(f"| all reducts of {rows:,} rows × 30, planted | {float(seconds):.3g} s | {peak:.0f} MB |")
    # promoters has 7,456,943 reducts in all, so the longer stream comes from a generated table.
    with tempfile.TemporaryDirectory() as folder:
        random_digits(120, 110).to_csv(wide := f"{folder}/wide.csv", index=False)
        for name, path, limit in [
            ("promoters", promoters, 7_456_943),
            *(("120 × 110, generated", wide, n) for n in (10**7, 10**8)),
        ]:
            jobs = {
                "`iter_reducts`": f"stream = rl.iter_reducts(rl.read_table({path!r}), limit={limit})\n"
                f"assert sum(1 for _ in stream) == {limit}",
                "`--output`": "from roughlogic.cli.app import run\n"
                f"assert run(['reducts', {path!r}, '--limit', '{limit}', '--output', os.devnull]) == 0",
            }
            for way, job in jobs.items():
                printed, peak = in_process(
                    f"{HEAD}start = time.perf_counter()\n{job}\nprint(time.perf_counter() - start)"
                )
                print(f"| {limit:,} reducts of {name}, {way} | {float(printed.split()[-1]):.3g} s | {peak:.0f} MB |")


if __name__ == "__main__":
    main()
