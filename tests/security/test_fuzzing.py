"""A short run of Schemathesis. `python -m benchmarks.fuzzing` is the whole one."""

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tests.api.calls import Caller, schema, tried

WRITES = [
    "/api/runs/train/",
    "/api/experiments/",
    "/api/studies/",
    "/api/studies/cost/",
    "/api/studies/{study_id}/answers/",
    "/api/corpora/{id}/guideline/",
]


def test_generated_bodies_cause_no_server_error(study, researcher, first):
    api = schemathesis.openapi.from_dict(schema())
    callers, statuses = [Caller(researcher), Caller(first)], set()
    real = {
        "corpus": study.corpus_id,
        "runs": [study.runs.get().pk],
        "item": study.tasks.first().pk,
    }

    @given(case=st.one_of([api[path]["POST"].as_strategy() for path in WRITES]))
    @settings(max_examples=25, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    def send(case):
        # With ids that exist, a request gets as far as the rules.
        body = {name: real.get(name, value) for name, value in case.body.items()}
        path = case.path.format(study_id=study.pk, id=study.corpus_id)
        statuses.update(tried(caller, "POST", path, body).status_code for caller in callers)

    send()
    assert min(statuses) < 300
    assert max(statuses) < 500
