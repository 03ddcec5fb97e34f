from django.conf import settings
from django.db import models


class Token(models.Model):
    """What lets a script act as one user. Only a hash of its key is kept."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="api_token")
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now=True)  # Replacing the key is the only change.

    def __str__(self) -> str:
        return f"The API token of {self.user}"
