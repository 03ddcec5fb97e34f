"""Gives existing tasks, whose ids were their order, a position and a cohort."""

from typing import Any

from django.db import migrations
from django.db.models import F, FloatField, Max, Min
from django.db.models.functions import Cast


def place_tasks(apps: Any, schema_editor: Any) -> None:
    for study in apps.get_model("judging", "Study").objects.all():
        first, last = study.tasks.aggregate(Min("pk"), Max("pk")).values()
        # A queue that inherited may begin with another study's disputes, so it is no sample.
        inherited = study.tasks.filter(inherited_from__isnull=False).exists()
        study.tasks.update(
            position=Cast(F("pk") - first, FloatField()) / (last - first + 1),
            cohort=None if inherited else 0,
        )
        answers = 2 * study.tasks.exclude(basis="inheritance").count()
        study.members.update(passed=0, share=-(-answers // study.members.count()))


class Migration(migrations.Migration):
    dependencies = [("judging", "0002_running_studies")]
    operations = [migrations.RunPython(place_tasks, migrations.RunPython.noop)]
