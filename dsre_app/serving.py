"""The web server and its embedded workers."""

import logging
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from waitress.server import BaseWSGIServer, create_server

from dsre_app import readiness
from dsre_app.bodies import MAX_UPLOAD_BYTES, Channel
from modeling import lifeline
from modeling.errors import InputError
from modeling.experiments import jobs
from modeling.experiments.models import Queue

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8000
_THREADS = 8
_CONNECTIONS = 500  # A browser keeps up to six open, and waitress stops at 100.
_LAST_PORT = 65_535
_EVERY_ADDRESS = ("0.0.0.0", "::")

logger = logging.getLogger(__name__)


class Site:
    """Takes the port at once, so that a busy one is reported before any other work."""

    def __init__(self, host: str, port: int) -> None:
        if not 0 <= port <= _LAST_PORT:
            raise InputError(f"A port is from 0 to {_LAST_PORT}.")
        readiness.check_site()
        BaseWSGIServer.channel_class = Channel  # A host name may give several servers.
        try:
            self._server = create_server(
                get_wsgi_application(),
                host=host,
                port=port,
                threads=_THREADS,
                max_request_body_size=MAX_UPLOAD_BYTES,
                connection_limit=_CONNECTIONS,
                asyncore_use_poll=True,
                **_behind(settings.TRUSTED_PROXY),
            )
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot listen on {host}, port {port}: {error}") from error
        name = DEFAULT_HOST if host in _EVERY_ADDRESS else f"[{host}]" if ":" in host else host
        settings.ALLOWED_HOSTS.append(name)
        self.address = f"http://{name}:{getattr(self._server, 'effective_port', port)}/"

    def serve(self) -> None:
        """Until Ctrl-C."""
        self._server.run()


def _behind(proxy: str | None) -> dict[str, Any]:
    """Only that address is believed about the client and HTTPS. Others' headers are dropped."""
    headers = "x-forwarded-for x-forwarded-proto"
    return {"trusted_proxy": proxy, "trusted_proxy_headers": headers} if proxy else {}


@contextmanager
def embedded_workers() -> Iterator[None]:
    """One worker for each queue. A job that they leave unfinished resumes at the next start."""
    readiness.check_device(settings.TRAINING_DEVICE)
    workers = {queue: _start_worker(queue) for queue in Queue.values}

    def replace_the_dead() -> None:
        for queue, worker in workers.items():
            # One that ended by itself has said why, and would only do so again.
            if (worker.poll() or 0) < 0:
                logger.warning("The worker of the queue %s was killed. Starting another.", queue)
                worker.communicate()
                workers[queue] = _start_worker(queue)

    try:
        with jobs.repeating(replace_the_dead):
            yield
    finally:
        for worker in workers.values():
            worker.communicate()  # Closes its input, which ends it.
            jobs.release(jobs.worker_name(worker.pid))


def _start_worker(queue: str) -> subprocess.Popen[str]:
    return lifeline.spawn("dsre_app", "worker", f"--queue={queue}", "--embedded")
