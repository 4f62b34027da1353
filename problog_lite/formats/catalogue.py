"""Which module reads and writes each extension. None is imported until it is used."""

from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

from problog_lite import files
from problog_lite.errors import KBError
from problog_lite.files import FilePath
from problog_lite.formats.results import Exported, Imported
from problog_lite.network.network import Network
from problog_lite.network.variable import Condition

_FOREIGN = {
    ".bif": "bif",
    ".xml": "xmlbif",
    ".bifxml": "xmlbif",
    ".xmlbif": "xmlbif",
    ".net": "net",
    ".xdsl": "xdsl",
    ".uai": "uai",
    ".dag": "dagitty",
    ".dagitty": "dagitty",
}
_WRITTEN = {".kb": "kb_writer", ".pl": "problog_writer", **_FOREIGN}


def is_foreign(path: FilePath) -> bool:
    """Whether `read` takes this file. `.kb` and `.pl` files are in the project's own language."""
    return files.extension(path) in _FOREIGN


def read(path: FilePath) -> Imported:
    imported: Imported = _module(path, _FOREIGN).read(path)
    return imported


def write(
    network: Network, path: FilePath, *, closing: Sequence[str] = (), **asked: Sequence[Condition]
) -> tuple[str, ...]:
    """Write the file, and say what was rounded, renamed or left out.

    `closing` holds questions and evidence, as lines for the end of a `.kb` file. A `.pl` file
    takes its `evidence` and `queries` as conditions, since it may rename their atoms.
    """
    exported: Exported = _module(path, _WRITTEN).export(network, **asked)
    text, notes = exported.text, exported.notes
    if closing and files.extension(path) == ".kb":
        text += "\n" + "\n".join(closing) + "\n"
    elif closing:
        notes += (
            f"{len(closing)} questions or observations were left out: a .kb file keeps them.",
        )
    files.write_text(path, text)
    return notes


def _module(path: FilePath, modules: dict[str, str]) -> ModuleType:
    if (extension := files.extension(path)) not in modules:
        raise KBError(
            f"The name {path} does not say which format to use. End it with one of "
            f"{', '.join(modules)}, and then .gz to have it zipped."
        )
    return import_module(f"problog_lite.formats.{modules[extension]}")
