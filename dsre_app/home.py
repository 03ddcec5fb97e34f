"""The data folder: database, broker file, secret key and stored files."""

import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

from modeling.atomic import write_atomically


def open_home() -> Path:
    home = Path(os.environ.get("DSRE_HOME") or user_data_path("dsre")).expanduser().resolve()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with setup_lock(home):
            if not (home / "secret_key").exists():
                key = secrets.token_urlsafe(50).encode()
                write_atomically(home / "secret_key", key, private=True)
    except OSError as error:
        raise SystemExit(f"Cannot keep data in {home}: {error.strerror}. Set DSRE_HOME.") from error
    return home


def setup_lock(home: Path) -> FileLock:
    """Several commands may start at once on an empty folder."""
    return FileLock(home / "setup.lock")
