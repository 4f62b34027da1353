"""Exact, explained answers from belief networks and probabilistic logic programs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from problog_lite.api import KnowledgeBase, from_pgmpy, load, parse
    from problog_lite.errors import KBError
    from problog_lite.questions.answer import Answer

__version__ = "0.1.0"
__all__ = ["Answer", "KBError", "KnowledgeBase", "from_pgmpy", "load", "parse"]


def load_ipython_extension(shell: Any) -> None:
    """`%load_ext problog_lite` adds the `%%kb` cell magic."""
    import_module("problog_lite.shell.magic").register(shell)


def __getattr__(name: str) -> Any:
    """Imported on first use, so that the command can tune the collector before anything loads."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("problog_lite.api"), name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
