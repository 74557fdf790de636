"""Where inputs are read from: the disk here, and a git revision in git.py."""

import os
from abc import ABC, abstractmethod
from pathlib import Path

from looparch_diagram.read.syntax.source import Source, open_source


class FileSystem(ABC):
    """Notes each path that it is asked about, since a change to any of them can change the model."""

    def __init__(self) -> None:
        self.files_read: dict[Path, None] = {}
        # Folders that were listed, and paths that were only looked for.
        self.paths_seen: dict[Path, None] = {}

    def open(self, path: Path) -> Source:
        """Raises `LooparchError`, with a finding, if the file is missing, too large or not text."""
        self.files_read[path] = None
        return self._open(path)

    def is_file(self, path: Path) -> bool:
        self.paths_seen[path] = None
        return self._is_file(path)

    def is_folder(self, path: Path) -> bool:
        self.paths_seen[path] = None
        return self._is_folder(path)

    def names(self, folder: Path) -> list[str]:
        """Sorted. Nothing if there is no such folder."""
        self.paths_seen[folder] = None
        return sorted(self._names(folder))

    @abstractmethod
    def real(self, path: Path) -> Path:
        """The absolute path, with every link followed."""

    @abstractmethod
    def _open(self, path: Path) -> Source: ...

    @abstractmethod
    def _is_file(self, path: Path) -> bool: ...

    @abstractmethod
    def _is_folder(self, path: Path) -> bool: ...

    @abstractmethod
    def _names(self, folder: Path) -> list[str]: ...


class Disk(FileSystem):
    """It asks `os.path`, whose tests never raise, whatever a file names."""

    def real(self, path: Path) -> Path:
        return Path(os.path.realpath(path))

    def _open(self, path: Path) -> Source:
        return open_source(path)

    def _is_file(self, path: Path) -> bool:
        return os.path.isfile(path)  # noqa: PTH113

    def _is_folder(self, path: Path) -> bool:
        return os.path.isdir(path)  # noqa: PTH112

    def _names(self, folder: Path) -> list[str]:
        if not self._is_folder(folder):
            return []
        try:
            return [entry.name for entry in folder.iterdir()]
        except OSError as error:
            message = f"cannot read the folder: {error.strerror}"
            raise Source(str(folder), "", folder).refusal(
                0, "unreadable", message, "check its permissions"
            ) from None
