from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("judging", "0003_queue_positions"),
    ]

    operations = [
        migrations.AlterField(
            model_name="entry",
            name="role",
            field=models.CharField(
                choices=[
                    ("top", "A run's prediction, with the whole bag"),
                    ("selected", "A run's prediction, with the sentences that it selected"),
                    ("decision", "A run's decision on a sampled sentence"),
                    ("distant_sentence", "A sampled sentence with its distant label"),
                    ("distant_fact", "A sampled fact of the knowledge base, with the whole bag"),
                    (
                        "doubt",
                        "A run's doubt of a training label or its absence, with the whole bag",
                    ),
                ],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="study",
            name="kind",
            field=models.CharField(
                choices=[
                    ("facts", "Facts: manual P@N"),
                    ("selector", "Selector: accuracy of sentence selection"),
                    ("training", "Training: wrong labels and missing facts"),
                ],
                max_length=10,
            ),
        ),
    ]
