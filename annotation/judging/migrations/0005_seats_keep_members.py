import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("judging", "0004_training_studies"),
    ]

    operations = [
        migrations.AlterField(
            model_name="seat",
            name="member",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="seats",
                to="judging.member",
            ),
        ),
    ]
