"""The database, the broker and the file storage, which the site and its workers share."""

import os
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import quote

import dj_database_url
from django.conf import global_settings

from dsre_app.home import open_home

HOME = open_home()

_SQLITE = f"sqlite:///{quote(str(HOME))}"
try:
    _database = dj_database_url.parse(os.environ.get("DATABASE_URL") or f"{_SQLITE}/dsre.sqlite3")
    _options = {
        "django.db.backends.sqlite3": {
            # Without IMMEDIATE, a transaction that reads before it writes fails instead of waiting.
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; "
            "PRAGMA cache_size=-65536",
        },
        # Or a server that has gone without a word would be waited for over a quarter of an hour.
        "django.db.backends.postgresql": {
            "connect_timeout": 5,
            "keepalives_idle": 10,
            "tcp_user_timeout": 30_000,
        },
    }[_database["ENGINE"]]
except KeyError, ValueError:
    raise SystemExit("DATABASE_URL must look like postgres://user@host/database.") from None
_database["OPTIONS"] = _options | _database.get("OPTIONS", {})  # type: ignore[operator]
DATABASES = {"default": _database | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

BROKER_FILE = HOME / "broker.sqlite3"
EMBEDDED_BROKER = not os.environ.get("CELERY_BROKER_URL")
CELERY_BROKER_URL = os.environ.get("CELERY_BROKER_URL") or f"sqla+{_SQLITE}/{BROKER_FILE.name}"
CELERY_TASK_IGNORE_RESULT = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
# Messages are acknowledged early and one at a time: with late acknowledgement, Redis would
# deliver a long training again at every visibility timeout.
CELERY_WORKER_POOL = "threads"
CELERY_WORKER_CONCURRENCY = 1
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_DISABLE_PREFETCH = CELERY_BROKER_URL.startswith("redis")
if CELERY_BROKER_URL.startswith("redis"):
    CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 2, "socket_timeout": 5}

TRAINING_DEVICE = os.environ.get("DSRE_DEVICE") or "auto"
_timeout = os.environ.get("DSRE_WORKER_TIMEOUT") or "30"
if not (_timeout.isdecimal() and 6 <= int(_timeout) <= 86_400):
    raise SystemExit("DSRE_WORKER_TIMEOUT is a number of seconds from 6 to 86400.")
WORKER_TIMEOUT = int(_timeout)

# No address serves these.
FILES = os.environ.get("DSRE_FILES") or str(HOME / "files")
if FILES.startswith("s3://"):
    if not (find_spec("storages") and find_spec("boto3")):
        raise SystemExit("A bucket needs an extra. In DSRE's folder, run pip install '.[s3]'")
    _bucket, _, _prefix = FILES.removeprefix("s3://").partition("/")
    MEDIA_ROOT = HOME / "copies"
    STORAGES = global_settings.STORAGES | {
        "bucket": {
            "BACKEND": "storages.backends.s3.S3Storage",
            "OPTIONS": {"bucket_name": _bucket, "location": _prefix.strip("/")},
        }
    }
elif not (MEDIA_ROOT := Path(FILES).expanduser()).is_absolute():
    raise SystemExit("DSRE_FILES is a folder's full path, or s3://bucket/prefix.")
