"""File names on the command line: wildcards, and outputs that would replace someone's work."""

import glob
import os.path

from problog_lite import files
from problog_lite.errors import KBError

# A `.txt` file may be a model and a `.tex` file a whole paper, so neither is among these.
_ONLY_PICTURES = (".svg", ".dot", ".gv", ".mmd", ".tikz")


def expanded(name: str) -> list[str]:
    """The files that `*` and `?` stand for, since Windows shells leave those to the program."""
    if os.path.lexists(name) or not ("*" in name or "?" in name):
        return [name]
    found = sorted(glob.glob(os.path.expanduser(name).replace("[", "[[]")))
    if not found:
        raise KBError(f"No file matches {name}.")
    return found


def one_file(name: str) -> str:
    first, *others = expanded(name)
    if others:
        raise KBError(f"{name} matches {len(others) + 1:,} files, but this command takes one.")
    return first


def refuse_overwriting(output: str, source: str, force: bool, is_picture: bool = False) -> None:
    """An input is never replaced. Any other file takes `force`, unless it is an older picture."""
    target = os.path.realpath(output)
    if not os.path.isfile(target):
        return
    if os.path.exists(source) and os.path.samefile(target, source):
        raise KBError(f"{output} is the input, which is never overwritten. Choose another name.")
    is_redrawn = is_picture and files.extension(target) in _ONLY_PICTURES
    if os.path.getsize(target) and not (force or is_redrawn):
        raise KBError(f"{output} exists already. Choose another name, or replace it with --force.")
