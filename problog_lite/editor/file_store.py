"""Load, watch and save a workspace's files, without losing anyone's work."""

import os
from collections.abc import Hashable
from contextlib import suppress

from msgspec.structs import replace

from problog_lite import files
from problog_lite.editor.workspace import ChangeLog, FileVersion, Workspace
from problog_lite.errors import KBError, Source, raise_all
from problog_lite.formats import extensions
from problog_lite.model import loading
from problog_lite.model.context import Context
from problog_lite.model.loading import Loaded
from problog_lite.model.validation import errors_in
from problog_lite.questions import file_commands


class FileStore:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._stamps: dict[str, Hashable] = {}  # How each file looked when last noticed.
        self._versions: dict[str, FileVersion] = {}  # Each file as last read or written.
        self._written: dict[str, tuple[Hashable, bytes]] = {}  # With the id of the model.
        self._broken: dict[str, KBError] = {}  # Why a changed file could not be reloaded.
        self._saved_changes: ChangeLog | None = None
        # What each version was saved as, so that `undo` does not change where `save` goes.
        self._saved_as: dict[FileVersion, FileVersion] = {}

    @property
    def path(self) -> str | None:
        return self._latest.loaded.path

    @property
    def is_unsaved(self) -> bool:
        state = self.workspace.state
        if state.changes is None:
            return state.file in self._saved_as and self._saved_changes is not None
        return state.changes is not self._saved_changes

    @property
    def _latest(self) -> FileVersion:
        file = self.workspace.state.file
        while file in self._saved_as:
            file = self._saved_as[file]
        return file

    def read(self, name: str) -> FileVersion:
        path = loading.find(name)
        stamp = self._stamps[path] = _stamp(path)
        try:
            content = files.read_bytes(path) if stamp else b""  # A pipe can be read only once.
            file = FileVersion(loading.read_file(path, lenient=True), content)
        except KBError as error:
            self._broken[os.path.realpath(path)] = error
            raise
        self._record(path, file)
        return file

    def read_again(self) -> tuple[FileVersion, FileVersion]:
        """The loaded file as it is now, and as it was before."""
        if self.path is None:
            raise KBError("No file is loaded. Type `load FILE`.")
        previous = self._versions[os.path.realpath(self.path)]
        return self.read(self.path), previous

    def has_changed(self) -> bool:
        """Whether the file holds something new, which this reports only once."""
        path = self.path
        if path is None or (stamp := _stamp(path)) in (None, self._stamps.get(path)):
            return False
        self._stamps[path] = stamp
        key = os.path.realpath(path)
        with suppress(KBError):
            return key in self._broken or files.read_bytes(path) != self._versions[key].content
        return True

    def refuse_stale(self) -> None:
        """An answer from the last good text would pass for one about the file as it is now."""
        if self.path and (error := self._broken.get(os.path.realpath(self.path))):
            raise KBError(
                f"Nothing is answered while {os.path.basename(self.path)} has errors. Correct the "
                "file, or go on with its last good model by saving that under another name."
                f"\n{error}"
            )

    def is_loaded(self, name: str | None) -> bool:
        """Whether `save` with this name writes the loaded file."""
        if name is None or self.path is None:
            return self.path is not None
        return os.path.realpath(os.path.expanduser(name)) == os.path.realpath(self.path)

    def save(self, name: str | None, overwrite: bool = False) -> list[str]:
        latest, state = self._latest, self.workspace.state
        path = os.path.expanduser(name) if name else self.path
        if path is None or (not name and extensions.is_foreign(path)):
            raise KBError("Name the file, as in: save model.kb")
        if not files.extension(path) and not self.is_loaded(path):
            path += ".kb"
        self._refuse_overwriting(path, overwrite)
        notes, saved = self._write(path)
        content = files.read_bytes(path)
        self._saved_changes = state.changes
        if saved:
            if latest.loaded.path:  # Saving under a new name leaves the old file to itself.
                self._written.pop(os.path.realpath(latest.loaded.path), None)
            self._stamps[path] = _stamp(path)
            self._saved_as[latest] = FileVersion(saved, content)
            self._record(path, self._saved_as[latest])
            self.workspace.mark_saved(self._saved_as[latest])
        self._written[os.path.realpath(path)] = state.model_id, content
        return [*notes, *self._evidence_notes(saved), f"Saved {path}."]

    def _record(self, path: str, file: FileVersion) -> None:
        self._versions[os.path.realpath(path)] = file
        self._broken.pop(os.path.realpath(path), None)

    def _evidence_notes(self, saved: Loaded | None) -> list[str]:
        if saved is None:
            return []
        context, _ = file_commands.after_commands(saved.asks, Context(saved.model))
        in_file = file_commands.observed(context)
        if set(in_file) == set(file_commands.observed(self.workspace.context)):
            return []
        listed = ", ".join(in_file) or "nothing"
        return [f"A typed `observe` or `forget` is not saved. The file observes {listed}."]

    def _write(self, path: str) -> tuple[tuple[str, ...], Loaded | None]:
        """Notes, and what the file holds if that is the workspace's own text."""
        from problog_lite.conversion.saving import save

        file, model = self.workspace.state.file, self.workspace.model
        extension = files.extension(path)
        is_own = self.is_loaded(path) and not extensions.is_foreign(path)
        if extension in (".kb", ".pl") or is_own:
            is_problog = self._latest.loaded.model.problog_only if is_own else extension == ".pl"
            if saved := self._read_back(path, is_problog):
                assert saved.source
                text = saved.source.text
                is_windows = b"\r\n" in file.content and file.loaded.source
                files.write_text(path, text.replace("\n", "\r\n") if is_windows else text)
                return (), saved
        if is_own:
            raise KBError(f"{path} cannot hold what was typed. Save it as a .kb file.")
        raise_all(errors_in(model))
        if extension == ".pl":  # From its text, so that the comments are kept.
            return save(loading.read_text(Source(path, self.workspace.text)), path), None
        return save(replace(file.loaded, model=model, source=None), path), None

    def _read_back(self, path: str, is_problog: bool) -> Loaded | None:
        """The workspace's text as a file of this kind, if there it means the same."""
        model, text = self.workspace.model, self.workspace.text
        was_problog = self.workspace.state.file.loaded.model.problog_only
        if is_problog and not model.problog_only:
            return None
        if was_problog and not is_problog:
            from problog_lite.formats.transcription import as_kb

            text = as_kb(text, model.clauses)
        try:
            saved = loading.read_text(Source(path, text), is_problog, lenient=True)
        except KBError:
            if was_problog:
                return None
            raise
        is_alike = len(saved.model.definitions) == len(model.definitions)
        return replace(saved, path=path) if is_alike or not was_problog else None

    def _refuse_overwriting(self, path: str, overwrite: bool) -> None:
        target = os.path.realpath(path)
        if target in map(os.path.realpath, loading.examples().values()):
            raise KBError("A bundled example stays as it is. Name a new file: save mine.kb")
        if overwrite or not os.path.exists(target) or self._is_ours(target):
            return
        if self.is_loaded(path):
            raise KBError(
                f"{path} changed on disk after it was read. Type `reload` to take that in first, "
                f"or overwrite it with: save! {path}"
            )
        raise KBError(
            f"{path} exists already. Choose another name, or overwrite it with: save! {path}"
        )

    def _is_ours(self, target: str) -> bool:
        """Whether the file holds just what this model was read from, or last wrote to it."""
        if not os.path.isfile(target):
            return False
        content = files.read_bytes(target)
        if self.is_loaded(target) and content == self._latest.content:
            return True
        return self._written.get(target) == (self.workspace.state.model_id, content)


def _stamp(path: str) -> tuple[int, int, int] | None:
    """It differs once the file has been written. None for a pipe or a missing file."""
    with suppress(OSError):
        status = os.stat(path)
        if os.path.isfile(path):
            return status.st_mtime_ns, status.st_size, status.st_ino
    return None
