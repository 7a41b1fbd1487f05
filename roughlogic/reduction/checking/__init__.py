"""Checking any answer: one set, a list, or a heuristic."""

from roughlogic.reduction.checking.verification import Verification, verify

__all__ = ["Verification", "verify"]
