"""Exact answer keys, grades and seeded sets for Lights Out and Shisen-Sho (onet)."""

from ._native import generate, grade, grade_many, reward, solve, solve_many

__all__ = ["generate", "grade", "grade_many", "reward", "solve", "solve_many"]
