from argparse import ArgumentParser, Namespace

from dsre_app.accounts import user_named
from dsre_app.api.tokens import issue_token, revoke_token
from dsre_app.management.base import Outcome, WorkbenchCommand


class Command(WorkbenchCommand):
    help = "Print a new API token for an account. Its earlier one stops working."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user")
        parser.add_argument("--revoke", action="store_true", help="leave the account without one")

    def run(self, given: Namespace) -> Outcome:
        user = user_named(given.user)
        if given.revoke:
            revoke_token(user)
            return Outcome(f"{user} has no API token now.", {"user": user.username, "token": None})
        key = issue_token(user)
        return Outcome(key, {"user": user.username, "token": key})
