"""Reading and writing whole files, with the system's errors turned into `KBError`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from problog_lite import limits
from problog_lite.errors import KBError, LimitError, Source

FilePath = str | os.PathLike[str]

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]  # The last fits any bytes.


def read_bytes(path: FilePath) -> bytes:
    """The file's content, unzipped if its name ends in `.gz`."""
    with _reported("read", path):
        if _is_zipped(path):
            content = _unzip(path)
        else:
            with open(path, "rb") as file:
                content = file.read(limits.FILE_BYTES + 1)
    if len(content) > limits.FILE_BYTES:
        raise LimitError(f"{path} is larger than the limit of {limits.FILE_BYTES:,} bytes.")
    return content


def read_source(path: FilePath) -> Source:
    """The text of a file in UTF-8, UTF-16 with a byte-order mark, or Windows-1252."""
    from charset_normalizer import from_bytes

    # With no sample to judge, the first encoding that fits wins. Statistics misread short texts.
    decoded = from_bytes(
        read_bytes(path), steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    )
    return Source(str(path), str(decoded.best()))


def write_text(path: FilePath, text: str) -> None:
    """Write the whole file or none of it, zipped if its name ends in `.gz`."""
    import gzip
    import shutil

    with _reported("write", path):
        content = gzip.compress(text.encode(), mtime=0) if _is_zipped(path) else text.encode()
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_file():
            target.write_bytes(content)  # A device or a pipe must not be replaced.
            return
        draft = target.with_name(f".{target.name}.{os.getpid()}.part")
        try:
            with draft.open("xb") as file:
                file.write(content)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def extension(path: FilePath) -> str:
    """`.bif` for both `asia.BIF` and `asia.bif.gz`."""
    return os.path.splitext(os.fspath(path).lower().removesuffix(".gz"))[1]


def _is_zipped(path: FilePath) -> bool:
    return os.fspath(path).lower().endswith(".gz")


def _unzip(path: FilePath) -> bytes:
    import gzip
    import zlib

    try:
        with gzip.open(path) as file:
            return file.read(limits.FILE_BYTES + 1)
    except (EOFError, zlib.error) as error:
        raise OSError(f"the gzip data is damaged ({error})") from None


@contextmanager
def _reported(verb: str, path: FilePath) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise KBError(f"Cannot {verb} {path}: {reason}.") from None
