import pandas as pd

from tests.conftest import ROOT

WEATHER = ROOT / "examples" / "weather.csv"
AWKWARD = ["E", "S", "lambda", "a b", "<script>", "=1+1", "a_%$", "x\ny", 'q"r, s', "#1", "{z}", "温度", "t'", "u;v"]
# One reduct under each definition, each with one attribute more than the last.
_ROWS = "0000p 1000p 1000q 1100p 1100r 1110p 1110r 1110r 1111p 1111r 1111r"
LADDER = pd.DataFrame(map(list, _ROWS.split()), columns=[*"abcd", "class"])


def copies(names):
    """A table in which each attribute is a reduct by itself."""
    return pd.DataFrame({name: [0, 1, 1] for name in [*names, "class"]})
