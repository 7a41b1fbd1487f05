"""Checking any answer: one set, a list, or a heuristic."""

from roughlogic.reduction.checking.auditing import Audit, audit
from roughlogic.reduction.checking.certificates import Certificate, RefutedError, certify_complete, certify_minimum
from roughlogic.reduction.checking.involvement import Roles, roles
from roughlogic.reduction.checking.lists import ListVerification, verify_reducts
from roughlogic.reduction.checking.shrinking import Counterexample, counterexample
from roughlogic.reduction.checking.verification import Verification, verify

__all__ = [
    "Audit",
    "Certificate",
    "Counterexample",
    "ListVerification",
    "RefutedError",
    "Roles",
    "Verification",
    "audit",
    "certify_complete",
    "certify_minimum",
    "counterexample",
    "roles",
    "verify",
    "verify_reducts",
]
