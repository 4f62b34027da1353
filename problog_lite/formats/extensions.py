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
from problog_lite.wording import counted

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
_READ = {**_FOREIGN, ".oobn": "net"}
_OWN = ("", ".kb", ".txt", ".pl", ".plp", ".problog")
_UNREAD = {
    **dict.fromkeys((".dne", ".dnet", ".neta"), "Netica"),
    **dict.fromkeys((".dsc", ".xbn"), "MSBNx"),
    **dict.fromkeys((".rda", ".rds", ".rdata"), "R data"),
    **dict.fromkeys((".dot", ".gv"), "Graphviz"),
    **dict.fromkeys((".csv", ".tsv", ".xls", ".xlsx", ".ods"), "spreadsheet"),
    **dict.fromkeys((".doc", ".docx", ".odt", ".rtf"), "word processor"),
    ".hkb": "binary Hugin",
    ".dsl": "GeNIe 1",
    ".pgmx": "OpenMarkov",
    ".cmpx": "AgenaRisk",
    ".xbl": "BayesiaLab",
    ".bayes": "Bayes Server",
    ".erg": "Ergo",
    ".o3prm": "O3PRM",
    ".evid": "UAI evidence",
    ".json": "JSON",
    ".ipynb": "Jupyter",
    ".pdf": "PDF",
    ".zip": "zip",
}
_READABLE = f"The formats that can be read are .kb, .pl, {', '.join(_READ)}."


def is_foreign(path: FilePath) -> bool:
    """Whether `read` takes this file. `.kb` and `.pl` files are in the project's own language."""
    return files.extension(path) in _READ


def refuse_unread(path: FilePath) -> None:
    if tool := _UNREAD.get(extension := files.extension(path)):
        raise KBError(f"{path}: the {tool} format ({extension}) cannot be read. {_READABLE}")


def with_format_named(error: KBError, path: FilePath) -> KBError:
    """The error of a file that was read as `.kb` text, perhaps for want of a known extension."""
    if (extension := files.extension(path)) in _OWN:
        return error
    return KBError(
        f"{path}: the format {extension} is unknown, and the file is not valid .kb text. "
        f"{_READABLE}\n{error}"
    )


def read(path: FilePath) -> Imported:
    imported: Imported = _module(path, _READ).read(path)
    return imported


def write(
    network: Network, path: FilePath, *, closing: Sequence[str] = (), **asked: Sequence[Condition]
) -> tuple[str, ...]:
    """Write the file, and say what was rounded, renamed or left out.

    `closing` holds questions and evidence, as lines for the end of a `.kb` file. A `.pl` file
    takes its `evidence` and `queries` as conditions, since it may rename their atoms.
    """
    writer = _module(path, _WRITTEN)
    if files.extension(path) != ".kb":
        network.graph.refuse_joints()
    exported: Exported = writer.export(network, **asked)
    text, notes = exported.text, exported.notes
    if closing and files.extension(path) == ".kb":
        text += "\n" + "\n".join(closing) + "\n"
    elif closing:
        notes += (f"Left out {counted(len(closing), 'question')}, which a .kb file would keep.",)
    files.write_text(path, text)
    return notes


def _module(path: FilePath, modules: dict[str, str]) -> ModuleType:
    if (extension := files.extension(path)) not in modules:
        raise KBError(
            f"The name {path} does not say which format to use. End it with one of "
            f"{', '.join(modules)}, and then .gz to have it zipped."
        )
    return import_module(f"problog_lite.formats.{modules[extension]}")
