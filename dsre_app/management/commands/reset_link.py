from argparse import ArgumentParser, Namespace
from urllib.parse import urljoin

from django.conf import settings

from dsre_app.accounts import reset_link, user_named
from dsre_app.management.base import Outcome, WorkbenchCommand
from dsre_app.serving import DEFAULT_HOST, DEFAULT_PORT


class Command(WorkbenchCommand):
    help = "Print a link by which an account's owner chooses a new password. It works once."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user")
        parser.add_argument(
            "--address",
            default=settings.SITE_URL or f"http://{DEFAULT_HOST}:{DEFAULT_PORT}/",
            help="the site's; by default %(default)s",
        )

    def run(self, given: Namespace) -> Outcome:
        user = user_named(given.user)
        link = urljoin(given.address, reset_link(user))
        return Outcome(link, {"user": user.username, "link": link})
