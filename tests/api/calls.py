"""Calling the API as a script would, and a good request for each of its operations."""

import json
import re
from functools import cache

import torch
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from drf_spectacular.generators import SchemaGenerator

from annotation.judging.members import invite
from dsre_app.api.tokens import issue_token
from modeling.config import RunConfig
from modeling.experiments import files
from modeling.experiments.models import Job
from modeling.library import Predictor
from modeling.training.model import Model
from tests.acts import both_answer, task_of
from tests.samples import births
from tests.trials import start

PREDICTIONS = "head,tail,relation,score\n" + "".join(
    f"Person{n},Town{n},born_in,{1 - n / 100}\n" for n in range(12)
)
CHECKS = "head,tail,relation,sentence,verdict\nAda,London,born_in,Ada was born in London.,yes\n"
SENTENCE = {"text": "Ada was born in London.", "head": "Ada", "tail": "London", "head_id": "1"}


class Caller:
    def __init__(self, user=None):
        headers = {"Authorization": f"Bearer {issue_token(user)}"} if user else {}
        self.client = Client(headers=headers, enforce_csrf_checks=True)

    def send(self, method, path, body=None):
        """A body with bytes among its values goes as a form, with those as its files."""
        address = path if path.startswith(("/", "http:")) else f"/api/{path}"
        if isinstance(body, dict) and any(isinstance(each, bytes) for each in body.values()):
            form = {
                name: SimpleUploadedFile(f"{name}.txt", each) if isinstance(each, bytes) else each
                for name, each in body.items()
            }
            return self.client.post(address, form)
        text = body if isinstance(body, str | bytes) else json.dumps(body) if body else ""
        return self.client.generic(method, address, text, "application/json")

    def call(self, method, path, body=None):
        response = self.send(method, path, body)
        assert response.status_code < 300, response.text
        return response.content and response.json()

    def get(self, path):
        return self.call("GET", path)

    def post(self, path, **body):
        return self.call("POST", path, body)

    def rows(self, path):
        page = self.get(path)
        return page["results"] + (self.rows(page["next"]) if page["next"] else [])

    def refusal(self, method, path, **body):
        response = self.send(method, path, body)
        return response.status_code, response.json()["detail"]


def lines(rows):
    return "\n".join(map(json.dumps, rows)).encode()


@cache
def schema():
    return SchemaGenerator().get_schema(public=True)


def scoring_job(run):
    """Gives the run an untrained model, and returns a job that is done with it."""
    config = RunConfig.build("ave", "cnn", 0, {"filters": 1})
    model = Model.create(config, ["NA", "born_in"], [], torch.zeros(1, 1))
    run.method = config.method
    run.save()
    model.save(run.model_path())
    Predictor(model).predict([SENTENCE, "<e1>A</e1> met <e2>B</e2>"]).save(
        files.local_path("facts")
    )
    return Job.objects.create(kind="predict", predictor=run, folder="facts", arguments={"name": ""})


def good_requests(study, spare_run):
    """(method, address, body) by operation. Its ids come from the schema, so none is left out."""
    disputed, settled = both_answer(study, 0, "yes", "no"), both_answer(study, 1, "yes", "yes")
    for person in 3, 5:  # The run's other new facts, so that there is something to export.
        both_answer(study, person, "yes", "yes")
    job = Job.objects.create(kind=Job.Kind.IMPORT_RUN, arguments={"name": "waiting"})
    ids = {
        "corpora": study.corpus_id,
        "runs": spare_run.pk,
        "experiments": start(study.corpus, configurations=["att"], seeds=[1]).pk,
        "jobs": job.pk,
        "studies": study.pk,
        "invitations": invite(study).pk,
        "members": "second",
        "answers": disputed.pk,
        "items": disputed.pk,
        "downloads": "report.json",
    }
    scored = {"jobs": scoring_job(spare_run).pk, "downloads": "facts.csv"}
    failed = Job.objects.create(kind="train", state="failed", arguments={"name": "failed"})
    other_ids = {
        "items_reopen": {"items": settled.pk},
        "jobs_facts": scored,
        "jobs_download": scored,
        "jobs_resume": {"jobs": failed.pk},
        "runs_download_new_facts": {"runs": study.runs.get().pk, "downloads": "facts.csv"},
    }
    cutoff = {"top": 5, "min_score": 0.1}
    remark = {"note": "Why", "milliseconds": 5, "simulated": True, "token": "0" * 32}
    design = {"runs": [spare_run.pk], "kind": "facts", "scope": "all", "test_set": "full"}
    design |= {"top": 3, "sample": 3, "seed": 1, "fresh": True, "target": 0.2}
    people = {"annotators": ["first"], "invitations": 1, "adjudicator": "second"}
    new_run = {"corpus": study.corpus_id, "name": "new"}
    training = {"method": "ave", "encoder": "cnn", "seed": 1, "settings": {"epochs": 1}}
    training |= {"verdicts": False}
    plan = {"grid": {"method": "ave", "settings": {"dropout": [0, 0.1]}}, "cross_validate": False}
    plan |= {"configurations": [], "seeds": [1], "settings": {"epochs": 1}}
    wordings = {"born_in": {"claim": "{head} is from {tail}.", "definition": "By birth."}}
    bodies = {
        "corpora_upload": {"name": "new", "na": "NA", "test": lines(births(range(2)))},
        "corpora_build": {"name": "new", "text": b"Ada.", "kb": b"head", "test_share": 0.3},
        "corpora_revise_guideline": {"text": "Read.", "wordings": wordings, "studies": []},
        "runs_train": new_run | training,
        "runs_upload": new_run | {"table": PREDICTIONS.encode()},
        "experiments_create": new_run | plan,
        "runs_predict": cutoff | {"sentences": [SENTENCE]},
        "runs_predict_file": cutoff | {"file": lines(births([1])), "columns": "text=A"},
        "studies_cost": design,
        "studies_create": {"name": "new"} | design | people,
        "studies_partial_update": {"paused": True, "target": 0.2, "adjudicator": "second"},
        "studies_add_runs": {"runs": [spare_run.pk]},
        "studies_import_checks": {"table": CHECKS.encode()},
        "studies_add_earlier_checks": {"count": 1},
        "members_create": {"user": "researcher"},
        "judging_answer": remark | {"item": task_of(study, 2).pk, "verdict": "yes", "support": 1},
        "items_discuss": remark,
        "items_decide": remark | {"verdict": "no"},
        "items_reopen": remark,
    }
    requests = {}
    for path, operations in schema()["paths"].items():
        for method, operation in operations.items():
            name = operation["operationId"]
            filled = ids | other_ids.get(name, {})
            address = re.sub(r"(\w+)/\{\w+}", lambda m, ids=filled: f"{m[1]}/{ids[m[1]]}", path)
            requests[name] = method.upper(), address, bodies.get(name)
    return requests


def tried(caller, method, address, body):
    """The response, with whatever the call changed undone."""
    with transaction.atomic():
        response = caller.send(method, address, body)
        transaction.set_rollback(True)
    return response
