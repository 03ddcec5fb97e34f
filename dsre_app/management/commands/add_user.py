from argparse import ArgumentParser, Namespace

from dsre_app.accounts import ROLES, add_user
from dsre_app.management.base import Outcome, WorkbenchCommand


class Command(WorkbenchCommand):
    help = "Make an account and print how to sign in."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--role", choices=ROLES, required=True)

    def run(self, given: Namespace) -> Outcome:
        user, password = add_user(given.name, given.role)
        return Outcome(
            f"Sign in, at the address that `dsre serve` prints, as {user} with the password "
            f"{password}\nIt is not shown again. They can change it in the account's menu.",
            {"user": user.username, "role": given.role, "password": password},
        )
