"""How a long computation tells whoever is watching how far it has come."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import TypeVar

_Part = TypeVar("_Part")
Advance = Callable[[float], object]
Watcher = Callable[[float], AbstractContextManager[Advance]]


@contextmanager
def _unwatched(total: float) -> Iterator[Advance]:
    yield float


# Called with a job's estimated cost in seconds. The job then reports the cost of each part done.
WATCHER: ContextVar[Watcher] = ContextVar("watcher", default=_unwatched)


def one_by_one(parts: Sequence[_Part], seconds: float) -> Generator[_Part, None, None]:
    """The parts of a job, reported as one job however long each part is."""
    with WATCHER.get()(seconds) as advance:
        outer = WATCHER.set(_unwatched)
        try:
            for part in parts:
                yield part
                advance(seconds / len(parts))
        finally:
            WATCHER.reset(outer)
