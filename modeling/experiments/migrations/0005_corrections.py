from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("experiments", "0004_experiments"),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="corrections",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="run",
            name="verdicts",
            field=models.JSONField(null=True),
        ),
    ]
