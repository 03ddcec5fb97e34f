"""Where the site is reached."""

import os

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS += os.environ.get("DSRE_ALLOWED_HOSTS", "").replace(",", " ").split()
