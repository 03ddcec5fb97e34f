"""Corpora, runs and studies are known by name, on pages and on the command line."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from django.conf import settings
from django.db import IntegrityError, models, transaction

from modeling.errors import InputError
from modeling.textfiles import printable

MAX_NAME_LENGTH = 100
_MOST_NAMES_SUGGESTED = 10


class Named(models.Model):
    name = models.CharField(max_length=MAX_NAME_LENGTH, unique=True)
    created_at = models.DateTimeField("created", auto_now_add=True)
    created_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    @classmethod
    def named(cls, name: str) -> Self:
        if found := cls._default_manager.filter(name=printable(name)).first():
            return found
        newest = cls._default_manager.order_by("-pk")[:_MOST_NAMES_SUGGESTED]
        hint = f" The newest are: {', '.join(map(str, newest))}." if newest else ""
        raise InputError(f"There is no {cls._meta.verbose_name} named “{name}”.{hint}")

    @classmethod
    def spent(cls) -> models.Q:
        """The rows that hold no result, and so give way to a new one of their name."""
        return models.Q(pk=None)

    @classmethod
    def check_new_name(cls, name: str) -> None:
        if not 0 < len(name) <= MAX_NAME_LENGTH or name != printable(name).strip():
            raise InputError(
                f"A name is one line of 1 to {MAX_NAME_LENGTH} characters, "
                "with no space at either end."
            )
        if cls._default_manager.filter(name=name).exclude(cls.spent()).exists():
            raise InputError(f"There already is a {cls._meta.verbose_name} named “{name}”.")

    @classmethod
    @contextmanager
    def taking_name(cls, name: str) -> Iterator[None]:
        """A transaction in which to create the row, which reports a lost race for the name."""
        cls.check_new_name(name)
        try:
            with transaction.atomic():
                cls._default_manager.filter(cls.spent(), name=name).delete()
                yield
        except IntegrityError:
            cls.check_new_name(name)
            raise
