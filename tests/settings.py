"""The site's settings, kept away from the data, database and broker of whoever runs the tests."""

import os
from tempfile import TemporaryDirectory

_home = TemporaryDirectory(prefix="dsre-tests-")
os.environ |= {
    **dict.fromkeys(("DSRE_FILES", "DSRE_URL", "DSRE_PROXY", "DSRE_WORKER_TIMEOUT"), ""),
    "DSRE_HOME": _home.name,
    "DSRE_DEVICE": "cpu",
    "DATABASE_URL": os.environ.get("DSRE_TEST_DATABASE_URL", ""),
    "CELERY_BROKER_URL": os.environ.get("DSRE_TEST_BROKER_URL", ""),
}

from dsre_app.settings import *  # noqa: E402, F403
from dsre_app.settings import DATABASES  # noqa: E402

# A file rather than memory, so that threads have connections of their own.
_on_sqlite = not os.environ["DATABASE_URL"]
_name = f"{_home.name}/test.sqlite3" if _on_sqlite else f"dsre_test_{os.getpid()}"
DATABASES["default"]["TEST"] = {"NAME": _name}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
