import csv
import html
import io
import json
import shutil
import subprocess

import pytest
from django.urls import reverse

from annotation.reports.formats import FORMATS
from annotation.reports.report import build_report
from tests.acts import judge_truthfully

NAME = r"=1+1 <b>|_&%$#{}~^ \input{x} [a](b)"


@pytest.fixture
def study(make_study, make_run):
    study = make_study(NAME, [make_run(NAME, selecting="born")], kind="selector", sample=12)
    judge_truthfully(study, simulated=True)
    return study


@pytest.fixture
def export(study, researcher, client_of):
    return lambda ext: (
        client_of(researcher).get(reverse("export_report", args=[study.pk, ext])).text
    )


def test_json_has_the_documented_keys(export):
    report = json.loads(export("json"))
    assert report["simulated"] is True
    documented = {
        "precision": "run n automatic manual settled bounds estimate low high",
        "selector": "run n accuracy whole_bag",
        "decisions": "run precision recall accuracy",
    }
    for table, keys in documented.items():
        assert set(keys.split()) <= set(report[table][0])
    assert {"facts", "sentences"} <= set(report["distant_baseline"])
    assert {"items", "observed", "kappa"} <= set(report["agreement"])


def test_csv_is_one_table_of_numbers_and_no_formulas(export):
    rows = {row["table"]: row for row in csv.DictReader(io.StringIO(export("csv")))}
    precision = rows["precision"]
    assert (precision["run"], precision["simulated"]) == (f"'{NAME}", "6")
    assert float(precision["manual"]) == float(precision["bounds_low"]) == 4 / 6
    assert float(rows["decisions"]["accuracy"]) == 10 / 12


def test_csv_has_the_same_columns_before_any_answer(export, make_study):
    unjudged = FORMATS["csv"].render(build_report(make_study("new", kind="selector")))
    assert unjudged.splitlines()[0] == export("csv").splitlines()[0]


def test_markdown(export):
    text = export("md")
    escaped = r"=1+1 \<b\>\|\_\&%\$\#{}\~^ \\input{x} [a\](b)"
    assert f"| {escaped} | 6 | 0.500 | 0.667 | +0.167 | 6 of 6 |" in text
    assert text.count("(simulated answers)") == text.count("\n## ") == 6


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(export, tmp_path):
    text = export("tex")
    assert "& 6 & 0.500 & 0.667 &" in text
    assert text.count("(simulated answers)") == 6
    (tmp_path / "report.tex").write_text(text, encoding="utf-8")
    latex = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "report.tex"]
    result = subprocess.run(latex, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout


def test_the_page_keeps_names_as_text(study, researcher, client_of):
    page = client_of(researcher).get(reverse("report", args=[study.pk]))
    assert f"<td>{html.escape(NAME)}</td>" in page.text
    assert "<b>" not in page.text + page.context["figure"]["data"][0]["name"]


@pytest.mark.parametrize("extension", FORMATS)
def test_the_command_writes_what_the_page_exports(export, command, tmp_path, extension):
    path = tmp_path / f"report.{extension}"
    command("report", NAME, "--output", path)
    assert path.read_bytes().decode() == export(extension)
