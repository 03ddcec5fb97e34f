"""Where the site is reached. With DSRE_URL, that is through a proxy that speaks HTTPS."""

import os
from urllib.parse import urlsplit

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS += os.environ.get("DSRE_ALLOWED_HOSTS", "").replace(",", " ").split()

SITE_URL = os.environ.get("DSRE_URL", "").strip().rstrip("/").lower()
TRUSTED_PROXY = os.environ.get("DSRE_PROXY") or ("127.0.0.1" if SITE_URL else None)

if SITE_URL:
    _url = urlsplit(SITE_URL)
    if not _url.hostname or f"https://{_url.netloc}" != SITE_URL:
        raise SystemExit("DSRE_URL must look like https://dsre.example.org, with no path.")
    ALLOWED_HOSTS.append(_url.hostname)
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = _url.netloc
    SECURE_REDIRECT_EXEMPT = ["^health/$"]  # Monitors ask the server itself.
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
