"""One page of the workers, their devices and what waits for them."""

from collections import defaultdict
from typing import Any

from django.contrib import admin
from django.db.models import Count, Min
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from modeling.experiments.admin.base import WorkbenchAdmin
from modeling.experiments.health import health
from modeling.experiments.models import Job, Queue, Worker

MOST_JOBS_LISTED = 50


@admin.register(Worker)
class WorkerAdmin(WorkbenchAdmin[Worker]):
    def get_urls(self) -> list[Any]:
        """A worker has no page of its own."""
        return [url for url in super().get_urls() if url.name == "experiments_worker_changelist"]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        jobs = Job.objects.defer("log", "epochs").order_by("pk")
        running = {job.worker: job for job in jobs.filter(state=Job.State.RUNNING)}
        waiting = jobs.filter(state=Job.State.QUEUED)
        backlog = (
            waiting.order_by().values("queue").annotate(n=Count("pk"), since=Min("created_at"))
        )
        rows = defaultdict(list)
        for row in Worker.objects.order_by("name", "-queue"):
            rows[row.name].append(row)
        state = health()
        context = {
            "title": "Workers",
            "health": state,
            "workers": [
                {
                    "name": name,
                    "queues": ", ".join(row.queue for row in own),
                    "device": own[0].device,
                    "silent": own[0].seen_at < timezone.now() - Worker.SILENCE,
                    "job": running.pop(name, None),
                }
                for name, own in rows.items()
            ],
            "elsewhere": running.values(),
            "queues": [
                {"name": queue, "served": state["workers"][queue]}
                | next((row for row in backlog if row["queue"] == queue), {"n": 0})
                for queue in Queue.values
            ],
            "waiting": waiting[:MOST_JOBS_LISTED],
        }
        return self.page(request, "admin/experiments/worker/page.html", context)
