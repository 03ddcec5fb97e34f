"""The database, the broker and the file storage, which the site and its workers share."""

import os
from urllib.parse import quote

import dj_database_url

from dsre_app.home import open_home

HOME = open_home()

_SQLITE = f"sqlite:///{quote(str(HOME))}"
try:
    DATABASES = {
        "default": dj_database_url.parse(
            os.environ.get("DATABASE_URL") or f"{_SQLITE}/dsre.sqlite3"
        )
    }
except ValueError:
    raise SystemExit("DATABASE_URL must look like postgres://user@host/database.") from None
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["OPTIONS"] = {
        # Without IMMEDIATE, a transaction that reads before it writes fails instead of waiting.
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; "
        "PRAGMA cache_size=-65536",
    }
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
TRAINING_DEVICE = "auto"

MEDIA_ROOT = HOME / "files"  # No address serves it.
