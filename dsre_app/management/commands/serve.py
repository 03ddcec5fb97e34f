from argparse import ArgumentParser, Namespace
from contextlib import nullcontext

from django.conf import settings
from django.contrib.auth.models import User

from dsre_app.management.base import Outcome, WorkbenchCommand
from dsre_app.serving import DEFAULT_HOST, DEFAULT_PORT, Site, embedded_workers


class Command(WorkbenchCommand):
    help = "Run the site with embedded workers."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default=DEFAULT_HOST)
        parser.add_argument("--port", type=int, default=DEFAULT_PORT)
        parser.add_argument("--no-worker", action="store_true", help="workers run elsewhere")

    def run(self, given: Namespace) -> None:
        site = Site(given.host, given.port)
        public = f", behind {settings.SITE_URL}," if settings.SITE_URL else ""
        lines = [
            f"DSRE is at {site.address}{public} with its data in {settings.HOME}. Ctrl-C stops it."
        ]
        if not User.objects.filter(is_staff=True).exists():
            lines.append("To sign in, make an account: dsre add_user NAME --role researcher")
        with nullcontext() if given.no_worker else embedded_workers():
            self.show(Outcome("\n".join(lines), {"address": site.address}))
            site.serve()
