from celery import Celery

app = Celery("dsre", include=["modeling.experiments.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
