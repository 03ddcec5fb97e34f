"""Users' text stays text. `python -m benchmarks.markup` walks the whole site in a browser."""

import io
import shutil

import pytest
from django.utils.html import escape
from openpyxl import load_workbook

from annotation.judging.sheets import FORMATS
from benchmarks.hostile import MARK, NAMES, TEXT, faults
from modeling.experiments.charts import precision_recall_figure
from modeling.workbooks import write_workbook
from tests.addresses import routes
from tests.trials import finish_all, start


def test_in_every_page_and_download(hostile, corpus, lead, first, client_of):
    experiment = start(corpus, TEXT, configurations=[f"{TEXT}: att", "ave"], seeds=[1])
    finish_all(experiment)
    researcher, annotator = client_of(lead), client_of(first)
    task, found, quoting = hostile.tasks.get(state="disputed"), {}, set()
    for name, _, addresses in routes(hostile, task, ids=[experiment.pk]):
        if name.startswith("api:") or name in ("admin:jsi18n", "health"):
            continue
        if name == "sheet_download":
            addresses = [f"{addresses[0]}?for=disputes&format={each}" for each in FORMATS]
        client = annotator if name in ("desk", "answer", "own_answers") else researcher
        for address in addresses:
            if ".tex" in address and not shutil.which("pdflatex"):
                continue
            if (page := client.get(address)).status_code == 200:
                content, disposition = page.getvalue(), page.get("Content-Disposition", "")
                found[address] = faults(content, page["Content-Type"], disposition)
                quoting |= {name} if escape(TEXT).encode() in content else set()
                assert "default-src 'self';" in page["Content-Security-Policy"]
    assert {address: each for address, each in found.items() if each} == {}
    assert {"desk", "thread", "report", "download", "admin:experiments_run_change"} < quoting


def test_in_a_sheet_of_every_item(hostile, command, tmp_path):
    for kind in FORMATS:
        command("export_items", TEXT, "--output", path := tmp_path / f"items.{kind}")
        assert faults(path.read_bytes(), "", f'attachment; filename="{path.name}"') == []


@pytest.mark.parametrize("kind", ["html", "md", "csv"])
def test_the_check_notices_text_that_is_not_escaped(kind):
    assert faults(TEXT.encode(), "", f'attachment; filename="raw.{kind}"')


def test_a_workbook_holds_each_name_as_it_is():
    write_workbook(file := io.BytesIO(), {"names": [[name] for name in NAMES]})
    rows = load_workbook(file).active.iter_rows()
    assert [(cell.value, cell.data_type) for [cell] in rows] == [(name, "s") for name in NAMES]


def test_plotly_is_given_no_markup():
    curves = [(TEXT, {"curve": {"recall": [], "precision": []}})]
    assert f"&lt;{MARK}&gt;&amp;lt;" in precision_recall_figure(curves, "")["data"][0]["name"]
