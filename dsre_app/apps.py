from importlib import import_module

from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "dsre_app"

    def ready(self) -> None:
        import_module("dsre_app.celery")  # Every process sends its jobs through this app.
