"""The site's whole URL configuration, as addresses that can be asked for."""

import re
from itertools import product

from django.contrib.admindocs.views import extract_views_from_urlpatterns, simplify_regex
from django.urls import get_resolver

from annotation.reports.downloads import DOWNLOADS
from dsre_app.accounts import reset_link
from modeling.experiments.downloads import FACT_FILES


def routes(study, task, **more):
    """Each route's name, its view, and its addresses with every value that names something."""
    *_, number, token, _ = reset_link(study.members.earliest("pk").user).split("/")
    values = {
        "study_id": [study.pk],
        "task_id": [task.pk],
        "corpus_id": [study.corpus_id],
        "split": ["train", "test"],
        "pair": [0],
        "secret": [study.invitations.earliest("pk").secret],
        "uidb64": [number],
        "token": [token],
        "name": DOWNLOADS,
        "action": ["discuss", "decide", "reopen"],
        "app_label": ["judging"],
    } | more
    anything = {study.pk, study.runs.earliest("pk").pk, study.corpus_id, study.guideline_id}
    anything |= set(more.get("ids", ()))
    for view, pattern, spaces, name in extract_views_from_urlpatterns(get_resolver().url_patterns):
        path = simplify_regex(pattern)
        given = values | {"name": FACT_FILES} if re.search("new-facts|jobs?/", path) else values
        pieces = re.split(r"<(?:\w+:)?(\w+)>", path)
        choices = [given.get(p, anything) if n % 2 else [p] for n, p in enumerate(pieces)]
        addresses = ["".join(map(str, chosen)) for chosen in product(*choices)]
        yield ":".join([*(spaces or []), name or path]), view, addresses
