"""How a long computation tells whoever is watching how far it has come."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Advance = Callable[[float], object]
Watcher = Callable[[float], AbstractContextManager[Advance]]


@contextmanager
def _unwatched(total: float) -> Iterator[Advance]:
    yield float


# Called with a job's estimated cost in seconds. The job then reports the cost of each part done.
WATCHER: ContextVar[Watcher] = ContextVar("watcher", default=_unwatched)
