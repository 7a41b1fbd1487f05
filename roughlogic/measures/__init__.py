"""Approximations, dependency, granularity and entropy, under any relation."""
