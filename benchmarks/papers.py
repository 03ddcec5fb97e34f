"""The two papers' experiments, and a study of the GAN, as the Markdown tables of docs/results.md.

Each folder in DATA_FOLDER that has a train.txt and a test.txt is a corpus. One that also has a
human_verdicts.tsv (head, tail, relation, sentence, verdict) gets the selector's figures.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks.markdown import print_head, print_row
from benchmarks.stored_runs import Source, figures_of
from modeling.comparison import paired_difference, spread
from modeling.config.presets import PRESETS, Configuration, published
from modeling.config.registry import WITHOUT_EXTRAS

_SELECTOR_FIGURES = "right among selected", "at random", "right ones kept"


@dataclass(frozen=True)
class Bench:
    folders: list[Path]
    seeds: list[int]
    results: Path

    def values(self, source: Source, of: Configuration, figure: str = "full") -> list[float]:
        return [figures_of(source, of.with_seed(seed), self.results)[figure] for seed in self.seeds]

    def mean(self, source: Source, of: Configuration, figure: str = "full") -> str:
        mean, deviation = spread(self.values(source, of, figure))
        return f"{mean:.3f}" + ("" if deviation is None else f" ± {deviation:.3f}")

    def lead(
        self, source: Source, of: Configuration, over: Configuration, figure: str = "full"
    ) -> str:
        lead = paired_difference(self.values(source, of, figure), self.values(source, over, figure))
        if lead.high is None:
            return f"{lead.mean:+.3f}"
        return f"{lead.mean:+.3f} ± {lead.high - lead.mean:.3f}: {lead.verdict}"

    def sources(self, copy: str = "original") -> list[Source]:
        return [Source(folder, copy) for folder in self.folders]


def defaults(bench: Bench) -> None:
    sources = bench.sources()
    print_head("Method", *(each.folder.name for each in sources))
    for method in (each for each in WITHOUT_EXTRAS if not each.startswith("pu-")):  # See `he`.
        print_row(f"`{method}`", *(bench.mean(each, Configuration("", method)) for each in sources))
    pu, *baselines = (Configuration(f"`{name}`", name) for name in ("pu", "att", "ave"))
    for other in baselines:
        print_row(f"`pu` over {other.label}", *(bench.lead(each, pu, other) for each in sources))


def selector(bench: Bench) -> None:
    for source in bench.sources():
        if (source.folder / "human_verdicts.tsv").exists():
            print_head(source.folder.name, *map(str.capitalize, _SELECTOR_FIGURES))
            for each in Configuration("Default", "pu"), published("As published", "pu"):
                print_row(each.label, *(bench.mean(source, each, f) for f in _SELECTOR_FIGURES))


def he(bench: Bench) -> None:
    _paper(bench, "he", [(source, "full") for source in bench.sources()])


def li(bench: Bench) -> None:
    sources = bench.sources("hidden")
    _paper(bench, "li", [(each, test) for each in sources for test in ("full", "filtered")])


def gan(bench: Bench) -> None:
    att, att_filtered = (
        Configuration("`att`", "att"),
        Configuration("`att`", "att", None, {"filtered": True}),
    )
    variants = (
        att_filtered,
        published("`gan` as published", "gan"),
        Configuration("`gan`", "gan"),
        Configuration("No shift", "self-training"),
        Configuration("Mean shift", "gan", None, {"mean_shift": True}),
    )
    print_head(
        "Corpus",
        "Unlabeled bags",
        *(each.label for each in variants),
        "`gan` over `att`",
        "Over no shift",
    )
    for folder in bench.folders:
        for title, source, settings in _conditions(folder):
            row = [replace(each, settings={**each.settings, **settings}) for each in variants]
            if source.copy == "original":  # Its few descriptions would only blur the shares.
                row = [replace(each, settings={**each.settings, "filtered": False}) for each in row]
            baseline, _, ours, unshifted, _ = row
            leads = (bench.lead(source, ours, other) for other in (baseline, unshifted))
            print_row(folder.name, title, *(bench.mean(source, each) for each in row), *leads)
    print_head("Corpus", "`att` on the unfiltered hidden-facts copy", "`gan` over it")
    for source in bench.sources("hidden"):
        print_row(source.folder.name, bench.mean(source, att), bench.lead(source, variants[2], att))


PARTS = {part.__name__: part for part in (defaults, selector, he, li, gan)}


def _conditions(folder: Path) -> Iterator[tuple[str, Source, dict[str, float]]]:
    for share in 0.05, 0.1, 0.5:
        yield f"All but {share:.0%}", Source(folder), {"label_share": share}
    yield "Hidden facts", Source(folder, "hidden"), {}
    yield "Shifted", Source(folder, "shifted"), {}


def _paper(bench: Bench, author: str, columns: Sequence[tuple[Source, str]]) -> None:
    presets = [preset for name, preset in PRESETS.items() if name.startswith(author)]
    systems = {each.label: each for preset in presets for each in preset.configurations}
    titles = [f"{source.folder.name}, {test} test set" for source, test in columns]
    print_head("System", *titles)
    for label, system in systems.items():
        print_row(label, *(bench.mean(source, system, test) for source, test in columns))
    print_head("Claim", *titles)
    for better, worse in dict.fromkeys(claim for preset in presets for claim in preset.claims):
        leads = (
            bench.lead(source, systems[better], systems[worse], test) for source, test in columns
        )
        print_row(f"{better} > {worse}", *leads)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument(
        "results", type=Path, metavar="RESULTS_FOLDER", help="empty it when the code changes"
    )
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    arguments = parser.parse_args()
    folders = sorted(path.parent for path in arguments.data.glob("*/train.txt"))
    if not folders:
        parser.error(f"No folder in {arguments.data} has a train.txt.")
    for part in arguments.parts:
        PARTS[part](Bench(folders, arguments.seeds, arguments.results))


if __name__ == "__main__":
    main()
