"""The web server and its embedded workers."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from waitress.server import create_server

from modeling import lifeline
from modeling.errors import InputError
from modeling.experiments import jobs
from modeling.experiments.models import Queue

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8000
MAX_UPLOAD_BYTES = 4 * 2**30
_THREADS = 8
_LAST_PORT = 65_535
_EVERY_ADDRESS = ("0.0.0.0", "::")


class Site:
    """Takes the port at once, so that a busy one is reported before any other work."""

    def __init__(self, host: str, port: int) -> None:
        if not 0 <= port <= _LAST_PORT:
            raise InputError(f"A port is from 0 to {_LAST_PORT}.")
        try:
            self._server = create_server(
                get_wsgi_application(),
                host=host,
                port=port,
                threads=_THREADS,
                max_request_body_size=MAX_UPLOAD_BYTES,
            )
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot listen on {host}, port {port}: {error}") from error
        name = DEFAULT_HOST if host in _EVERY_ADDRESS else f"[{host}]" if ":" in host else host
        settings.ALLOWED_HOSTS.append(name)
        self.address = f"http://{name}:{getattr(self._server, 'effective_port', port)}/"

    def serve(self) -> None:
        """Until Ctrl-C."""
        self._server.run()


@contextmanager
def embedded_workers() -> Iterator[None]:
    """One worker for each queue. A job that they leave unfinished resumes at the next start."""
    workers = [
        lifeline.spawn("dsre_app", "worker", f"--queue={queue}", "--embedded")
        for queue in Queue.values
    ]
    try:
        yield
    finally:
        for worker in workers:
            worker.communicate()  # Closes its input, which ends it.
            jobs.release(jobs.worker_name(worker.pid))
