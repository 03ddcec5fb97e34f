from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from benchmarks.judging_speed.tool import Fact
from benchmarks.project import ANNOTATORS, RESEARCHER, Project
from benchmarks.visitor import Visitor


class Dsre:
    desk, export, keys = "studies/1/desk/", "studies/1/downloads/judgements.jsonl", ["y"]

    def __init__(self, project: Project, address: str) -> None:
        self.project = project
        self.researcher, *self.annotators = (
            Visitor(address).sign_in(name, project.passwords[name])
            for name in (RESEARCHER, *ANNOTATORS)
        )

    def begin(self, annotator: Visitor) -> None:
        annotator.open(self.desk)

    def cycle(self, annotator: Visitor) -> float:
        return annotator.answer()

    def judge_up_to(self, share: float) -> None:
        items = [row["item"] for row in self.project.items("study")]
        for name in ANNOTATORS:
            self.project.answer(
                "study", name, dict.fromkeys(items[: int(share * len(items))], True)
            )


@contextmanager
def running(facts: Sequence[Fact], folder: Path, database: str) -> Iterator[Dsre]:
    corpus, run = folder / "test.txt", folder / "run.tsv"
    corpus.write_text("".join(f"{h}\t{t}\t{h}\t{t}\t{r}\t{s} ###END###\n" for h, t, r, s in facts))
    ranked = (f"{h}\t{t}\t{r}\t{-n}\n" for n, (h, t, r, _) in enumerate(facts))
    run.write_text("head\ttail\trelation\tscore\n" + "".join(ranked))
    project = Project(folder, database)
    project.run("import_corpus", "corpus", "--test", corpus)
    project.run("import_run", "corpus", run, "--name", "run")
    design = "--runs", "run", "--top", len(facts), "--annotators", *ANNOTATORS
    project.run("create_study", "study", *design)
    with project.serving() as address:
        yield Dsre(project, address)
