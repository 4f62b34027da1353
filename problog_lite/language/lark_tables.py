"""Lark parsers for the grammars in `grammar/`, with their tables kept between runs."""

import os
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from lark import Lark
from platformdirs import user_cache_dir


def build_parser(name: str, **options: Any) -> Lark:
    """The LALR parser of `grammar/NAME.lark`. Callers keep it: loading takes milliseconds."""
    return Lark.open(str(grammar_path(name)), parser="lalr", cache=_table_file(name), **options)


def grammar_path(name: str) -> Path:
    return Path(str(import_module("problog_lite.grammar").__file__)).with_name(f"{name}.lark")


def _table_file(name: str) -> str | bool:
    # Lark unpickles this file, so it lives in the user's own folder, never in a shared one.
    folder = user_cache_dir("problog-lite")
    with suppress(OSError):
        os.makedirs(folder, mode=0o700, exist_ok=True)
        return os.path.join(folder, f"{name}.lalr")
    return False
