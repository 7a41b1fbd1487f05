"""How the answers depend on a relation's parameter: ε of a neighborhood, α of dominance."""

from roughlogic.reduction.sensitivity.alpha import Thresholds, thresholds
from roughlogic.reduction.sensitivity.epsilon import EpsilonSweep, epsilon_sweep

__all__ = ["EpsilonSweep", "Thresholds", "epsilon_sweep", "thresholds"]
