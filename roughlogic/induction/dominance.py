"""The "at least" and "at most" rules of variable-precision dominance (Tao, Hu and Wang).

A row's rule is for the greatest t with up(x, t) ≥ α. The paper prints "min", but its example shows otherwise.
"""

import numpy as np

from roughlogic.induction.body import Body
from roughlogic.induction.setting import Setting
from roughlogic.measures.cones import Cones, at_least


def dominance_rules(setting: Setting, inconsistent: bool) -> Body:
    """The "at least" rules in the order of the table, and then the "at most" rules."""
    space, twins = setting.space, setting.twins
    assert isinstance(space, Cones)
    distinct, count, parts = np.flatnonzero(twins == np.arange(len(twins))), len(space.labels), []
    for sense in (1, -1):
        # Steps count classes from the end at which a conclusion is trivial.
        steps = np.arange(count)[::sense]
        cones = space.by_class(setting.choice.positions, sense)[::sense, 0].take(distinct, axis=1)
        for step in range(count - 2, -1, -1):
            cones[step] += cones[step + 1]
        reach = at_least(cones[1:], np.broadcast_to(cones[0], cones[1:].shape), space.alpha).sum(axis=0)
        rows = np.flatnonzero(reach)
        chosen = reach[rows]
        if inconsistent:
            furthest = np.zeros(len(twins), np.int64)
            np.maximum.at(furthest, twins, steps[space.classes])
            every = np.arange(count)
            wanted = (every > 0) & (every >= reach[:, None]) & (every <= np.maximum(reach, furthest[distinct])[:, None])
            rows, chosen = np.nonzero(wanted)
        parts.append((distinct[rows], steps[chosen], np.full(len(rows), sense), cones[chosen, rows], cones[0, rows]))
    return setting.whole_rows(*map(np.concatenate, zip(*parts)))
