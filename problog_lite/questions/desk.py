"""A workspace's files: loading, watching and saving, without losing anyone's work."""

import os
from contextlib import suppress

from msgspec.structs import replace

from problog_lite import files
from problog_lite.errors import KBError, Source, raise_all
from problog_lite.formats import catalogue
from problog_lite.model import loading
from problog_lite.model.checking import errors_in
from problog_lite.model.loading import Loaded
from problog_lite.questions.workspace import Base, Typed, Workspace


class Desk:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._stamps: dict[str, object] = {}  # How each file looked when it was last noticed.
        self.written: dict[str, bytes] = {}
        self._exported: Typed | None = None
        self._successors: dict[Base, Base] = {}  # So that `undo` does not change where `save` goes.

    @property
    def path(self) -> str | None:
        return self.workspace.state.base.loaded.path

    @property
    def is_unsaved(self) -> bool:
        state = self.workspace.state
        if state.typed is None:
            return state.base in self._successors and self._exported is not None
        return state.typed is not self._exported

    def load(self, name: str) -> list[str]:
        was_unsaved = self.is_unsaved
        base = self._read(loading.find(name))
        self.workspace.open(base, f"load {name}")
        aside = "What was typed before is set aside: `undo` brings it back."
        return [*base.loaded.notes, *[aside] * was_unsaved]

    def reload(self) -> list[str | KBError]:
        if self.path is None:
            raise KBError("No file is loaded. Type `load FILE`.")
        base = self._read(self.path)
        return [*base.loaded.notes, *self.workspace.reopen(base)]

    def has_changed(self) -> bool:
        """Whether the file holds something new, which this reports only once."""
        path = self.path
        if path is None or (stamp := _stamp(path)) in (None, self._stamps.get(path)):
            return False
        self._stamps[path] = stamp
        with suppress(KBError):
            return not self._is_ours(path)
        return True

    def save(self, name: str | None, overwrite: bool = False) -> list[str]:
        latest = self.workspace.state.base
        while latest in self._successors:
            latest = self._successors[latest]
        path = os.path.expanduser(name) if name else latest.loaded.path
        if path is None or (not name and catalogue.is_foreign(path)):
            raise KBError("Name the file, as in: save model.kb")
        path += ".kb" * (not files.extension(path) and not self._is_loaded(path))
        self._refuse_overwriting(path, overwrite)
        notes, again = self._write(path)
        content = self.written[os.path.realpath(path)] = files.read_bytes(path)
        self._stamps[path] = _stamp(path)
        self._exported = self.workspace.state.typed
        if again:
            self._successors[latest] = Base(again, content)
            self.workspace.rebase(self._successors[latest])
        return [*notes, f"Saved {path}."]

    def _write(self, path: str) -> tuple[tuple[str, ...], Loaded | None]:
        """Notes, and what the file holds if that is the workspace's own text."""
        from problog_lite.questions.saving import save

        base, model = self.workspace.state.base, self.workspace.model
        extension = files.extension(path)
        is_own = self._is_loaded(path) and not catalogue.is_foreign(path)
        if extension in (".kb", ".pl") or is_own:
            is_problog = base.loaded.model.problog_only if is_own else extension == ".pl"
            if again := self._read_back(path, is_problog):
                text = self.workspace.text
                is_windows = b"\r\n" in base.content and base.loaded.source
                files.write_text(path, text.replace("\n", "\r\n") if is_windows else text)
                return (), again
        if is_own:
            raise KBError(f"{path} cannot hold what was typed. Save it as a .kb file.")
        raise_all(errors_in(model))
        return save(replace(base.loaded, model=model, source=None), path), None

    def _read_back(self, path: str, is_problog: bool) -> Loaded | None:
        """The workspace's text as a file of this kind, if there it means the same."""
        model, text = self.workspace.model, self.workspace.text
        was_problog = self.workspace.state.base.loaded.model.problog_only
        if is_problog and not model.problog_only:
            return None
        try:
            again = loading.read_text(Source(path, text), is_problog, lenient=True)
        except KBError:
            if was_problog:
                return None
            raise
        is_alike = len(again.model.definitions) == len(model.definitions)
        if was_problog and not (is_alike and (is_problog or "#" not in text)):
            return None
        return replace(again, path=path)

    def _refuse_overwriting(self, path: str, overwrite: bool) -> None:
        if os.path.realpath(path) in map(os.path.realpath, loading.examples().values()):
            raise KBError("A bundled example stays as it is. Name a new file: save mine.kb")
        if overwrite or not os.path.exists(path) or (os.path.isfile(path) and self._is_ours(path)):
            return
        reason = "changed on disk after it was read" if self._is_loaded(path) else "exists already"
        raise KBError(f"{path} {reason}. Choose another name, or overwrite it with: save! {path}")

    def _is_loaded(self, path: str) -> bool:
        return self.path is not None and os.path.realpath(path) == os.path.realpath(self.path)

    def _is_ours(self, path: str) -> bool:
        """Whether the file holds just what was read from it, or last written to it."""
        content = files.read_bytes(path)
        is_as_read = self._is_loaded(path) and content == self.workspace.state.base.content
        return is_as_read or content == self.written.get(os.path.realpath(path))

    def _read(self, path: str) -> Base:
        stamp = self._stamps[path] = _stamp(path)
        self.written.pop(os.path.realpath(path), None)
        content = files.read_bytes(path) if stamp else b""  # A pipe can be read only once.
        return Base(loading.read_file(path, lenient=True), content)


def _stamp(path: str) -> object:
    with suppress(OSError):
        status = os.stat(path)
        if os.path.isfile(path):
            return status.st_mtime_ns, status.st_size, status.st_ino
    return None
