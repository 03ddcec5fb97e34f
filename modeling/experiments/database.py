"""The errors of a database that is unreachable or full, rather than of a query that is wrong."""

from django.db import InterfaceError, OperationalError

OUTAGES = InterfaceError, OperationalError
