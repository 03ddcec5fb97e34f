"""Safe for one person on one machine as they stand. docs/deploying.md lists what changes them."""

import os

from dsre_app.settings.network import *  # noqa: F403
from dsre_app.settings.services import *  # noqa: F403
from dsre_app.settings.services import HOME
from dsre_app.settings.site import *  # noqa: F403

DEBUG = False
SECRET_KEY = os.environ.get("DSRE_SECRET_KEY") or (HOME / "secret_key").read_text()

LOG_LEVEL = os.environ.get("DSRE_LOG_LEVEL", "").strip().upper()
if LOG_LEVEL not in ("", "DEBUG", "INFO", "WARNING", "ERROR"):
    raise SystemExit("DSRE_LOG_LEVEL is one of debug, info, warning and error.")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": LOG_LEVEL or "WARNING"},
    "loggers": {
        "django.request": {"level": LOG_LEVEL or "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
