from django.apps import AppConfig
from django.conf import settings
from django.db.models.signals import pre_save


class ApiConfig(AppConfig):
    name = "dsre_app.api"

    def ready(self) -> None:
        from dsre_app.revocation import end_access

        pre_save.connect(end_access, settings.AUTH_USER_MODEL)
