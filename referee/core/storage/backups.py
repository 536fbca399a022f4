"""Copying a store out, and back in. Nothing is replaced until its replacement is verified."""

import os
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from referee.core.storage import damage, runs, schema
from referee.core.storage.database import FILE_NAME, Database, locked, with_its_logs
from referee.core.values.errors import StoreError


def back_up(store: Database, file: Path) -> None:
    """Copy a store to a file as of one instant, even while another process writes to it."""
    try:
        if store.file == file.resolve():
            raise StoreError("that is the store itself")
        with _draft_of(file) as draft:
            with closing(sqlite3.connect(draft)) as copy:
                store.db.backup(copy)
            _seal(draft)
            draft.replace(file)
    except (OSError, sqlite3.Error, StoreError) as error:
        if damage.is_damage(error):
            raise StoreError(f"Nothing was copied. {damage.named(store.file, error)}") from error
        raise StoreError(f"Cannot back up to {file}: {error}.") from error


def restore(backup: Path, folder: Path) -> Path | None:
    """Make a backup the folder's store, and return where the store that it replaces was put."""
    file = folder / FILE_NAME
    try:
        if not backup.is_file() or backup.resolve() == file.resolve():
            raise StoreError("that is the store itself" if backup.is_file() else "it is no file")
        with closing(locked(folder)), _draft_of(file) as draft:
            for source, copy in zip(with_its_logs(backup)[:2], with_its_logs(draft), strict=False):
                if source.exists():
                    shutil.copyfile(source, copy)
            _seal(draft)
            with suppress(OSError, AttributeError):  # For root, restoring a service's store.
                os.chown(draft, folder.stat().st_uid, folder.stat().st_gid)
            aside = _put_aside(file)
            draft.replace(file)
            return aside
    except (OSError, sqlite3.Error, StoreError) as error:
        cause = f"it is no sound backup ({error})" if damage.is_damage(error) else error
        raise StoreError(f"Cannot restore {backup}: {cause}. Nothing has changed.") from error


@contextmanager
def _draft_of(file: Path) -> Iterator[Path]:
    draft = Path(f"{file}.partial")

    def clear() -> None:
        for each in with_its_logs(draft):
            with suppress(OSError):
                each.unlink()

    clear()
    try:
        draft.touch(mode=0o600)
        yield draft
    finally:
        clear()


def _seal(draft: Path) -> None:
    with closing(sqlite3.connect(draft)) as copy:
        schema.version_of(copy)
        damage.check_everything(copy)
        copy.execute("PRAGMA journal_mode = DELETE")  # So that it is one file, even when read.
        with copy:
            runs.mark_as_backup(copy)


def _put_aside(file: Path) -> Path | None:
    stamp = time.strftime("%Y%m%d-%H%M%S")
    earlier = len(list(file.parent.glob(f"replaced-{stamp}-*.db")))
    aside = file.with_name(f"replaced-{stamp}-{earlier + 1}.db")
    for old, new in zip(with_its_logs(file), with_its_logs(aside), strict=True):
        if old.exists():
            old.rename(new)
    return aside if aside.exists() else None
