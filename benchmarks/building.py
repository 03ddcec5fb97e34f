"""Time and memory of `build_corpus` on generated text, at one size and at ten times that size."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.generated import RELATIONS, SENTENCES, TOKENS, WORDS
from benchmarks.markdown import print_head, print_row
from benchmarks.project import Project

PLACES = 20_000
SENTENCES_PER_LINE = 5


def write_sources(folder: Path, sentences: int, *, chinese: bool) -> None:
    """Half of the sentences name two entities, so the corpus has a row for each sentence."""
    chance = np.random.default_rng(0)

    def name(kind: int, number: int) -> str:
        if chinese:
            return "".join(chr(0x6000 + each) for each in (kind, *divmod(number, 1000)))
        return f"{('Person', 'Place')[kind]} N{number}"

    words = np.array([chr(0x4E00 + n % 4000) if chinese else f"w{n}" for n in range(WORDS)])
    start, space, stop = ("", "", "。") if chinese else ("The ", " ", ". ")
    people = sentences // 4
    homes = chance.integers(PLACES, size=people).tolist()
    with (folder / "facts.tsv").open("w", encoding="utf-8") as file:
        file.write("head\trelation\ttail\n")
        for person, home in enumerate(homes):
            file.write(f"{name(0, person)}\tr{person % RELATIONS}\t{name(1, home)}\n")
    with (folder / "text.txt").open("w", encoding="utf-8") as file:
        for number in range(1, sentences + 1):
            text = words[chance.zipf(1.2, TOKENS) % WORDS].tolist()
            text[8] = name(0, person := int(chance.integers(people)))
            if number % 2:
                text[20] = name(1, homes[person if chance.random() < 0.2 else person - 1])
            file.write(start + space.join(text) + stop + "\n" * (number % SENTENCES_PER_LINE == 0))


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    print_head("Script", "Sentences", "Facts", "Rows", "s", "MB")
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        project = Project(folder)
        for script in "Latin", "Chinese":
            for scale in 1, 10:
                write_sources(folder, sum(SENTENCES.values()) * scale, chinese=script == "Chinese")
                sources = "--text", folder / "text.txt", "--kb", folder / "facts.tsv"
                built = project.run("build_corpus", f"{script}{scale}", *sources)
                rows = sum(built[split]["sentences"] for split in ("train", "dev", "test"))
                sizes = (f"{built['alignment'][key]:,}" for key in ("sentences", "facts"))
                cost = f"{project.seconds:.1f}", f"{project.megabytes:.0f}"
                print_row(script, *sizes, f"{rows:,}", *cost)


if __name__ == "__main__":
    main()
