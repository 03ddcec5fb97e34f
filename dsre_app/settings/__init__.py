"""Safe for one person on one machine as they stand. docs/deploying.md lists what changes them."""

import os

from dsre_app.settings.network import *  # noqa: F403
from dsre_app.settings.services import *  # noqa: F403
from dsre_app.settings.services import HOME
from dsre_app.settings.site import *  # noqa: F403

DEBUG = False
SECRET_KEY = os.environ.get("DSRE_SECRET_KEY") or (HOME / "secret_key").read_text()

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django.request": {"level": "ERROR"}, "waitress.queue": {"level": "ERROR"}},
}
