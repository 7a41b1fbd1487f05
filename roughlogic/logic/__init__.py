"""Monotone CNFs and their minimal hitting sets. Nothing here knows of tables."""
