from collections.abc import Iterable
from typing import Any, SupportsIndex, TypeAlias

__all__ = ["generate", "grade", "grade_many", "reward", "solve", "solve_many"]

# Text in any spelling, a list of rows, a list of lists, or an array.
_Board: TypeAlias = Iterable[Any]
_Kinds: TypeAlias = str | Iterable[str | None] | None
_States: TypeAlias = SupportsIndex | Iterable[SupportsIndex | None] | None

def solve(
    board: _Board,
    *,
    kind: str | None = None,
    states: SupportsIndex | None = None,
    columns: Iterable[str] | None = None,
    max_search: int | str | None = None,
) -> dict[str, Any]: ...
def solve_many(
    boards: Iterable[_Board | None],
    *,
    kind: _Kinds = None,
    states: _States = None,
    columns: Iterable[str] | None = None,
    max_search: int | str | None = None,
    jobs: int | None = None,
) -> dict[str, list[Any]]: ...
def grade(
    board: _Board,
    reply: Iterable[Any] | int | None,
    *,
    kind: str | None = None,
    states: SupportsIndex | None = None,
    extract: bool = False,
    require_moves: bool = False,
    max_search: int | str | None = None,
) -> dict[str, Any]: ...
def grade_many(
    boards: Iterable[_Board | None],
    replies: Iterable[Any],
    *,
    kind: _Kinds = None,
    states: _States = None,
    extract: bool = False,
    require_moves: bool = False,
    max_search: int | str | None = None,
    jobs: int | None = None,
) -> dict[str, list[Any]]: ...
def generate(
    kind: str, count: int, *, seed: int, columns: Iterable[str] | None = None, **flags: Any
) -> dict[str, list[Any]]: ...
def reward(
    completions: Iterable[Any],
    board: Iterable[_Board],
    kind: _Kinds = None,
    states: _States = None,
    **_ignored: Any,
) -> list[float]: ...
