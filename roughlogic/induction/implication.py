"""Rules that a more general rule implies."""

import numpy as np

from roughlogic.induction.body import Body
from roughlogic.induction.matching import Matcher, own_places
from roughlogic.runtime.budget import report
from roughlogic.runtime.intrinsics import BLOCK
from roughlogic.runtime.jit import Array


def implied(body: Body) -> Array:
    """Flags each rule whose conditions entail those of another rule that concludes at least as much.

    An inconsistent rule cannot displace a consistent one, nor a possible rule a certain one.
    """
    language, flags = body.language, np.zeros(len(body), bool)
    # Each rule becomes a row. Where it has no condition, the row's cell meets none.
    places = np.empty((len(language.scales), len(body)), np.int32)
    places[:] = np.array([scale.foreign for scale in language.scales], np.int32)[:, None]
    gaps = own_places(language, np.full((len(places), 1), -1))[:, 0]
    owners = np.repeat(np.arange(len(body)), body.sizes)
    places[body.attributes, owners] = np.where(body.codes < 0, gaps[body.attributes], 2 * body.codes + 1)
    firm = body.support == body.matches if language.alpha is None else body.consistent
    for sense, label, sure in np.unique(np.stack([body.senses, body.decisions, firm]), axis=1).T.tolist():
        alike = body.senses == sense
        rows = np.flatnonzero(alike & (body.decisions == label) & (firm == sure))
        stronger = sense * body.decisions >= sense * label if sense else body.decisions == label
        others = np.flatnonzero(alike & stronger & (firm >= sure))
        for some, fired, bits in Matcher(body.take(others), places, wild=False).blocks(rows):
            report("Dropping implied rules")
            own = np.arange(len(some))  # Every rule implies itself.
            bits[np.searchsorted(others[fired], some), own >> 6] ^= np.uint64(1) << (own & 63).astype(np.uint64)
            met = np.bitwise_or.reduce(bits, axis=0).view(np.uint8)
            flags[some] = np.unpackbits(met, count=BLOCK, bitorder="little")[: len(some)]
    return flags
