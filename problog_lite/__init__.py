"""Exact, explained answers from belief networks and probabilistic logic programs."""

from problog_lite.errors import KBError
from problog_lite.questions.answer import Answer
from problog_lite.questions.knowledge_base import KnowledgeBase, from_pgmpy, load, parse

__version__ = "0.1.0"
__all__ = ["Answer", "KBError", "KnowledgeBase", "from_pgmpy", "load", "parse"]
