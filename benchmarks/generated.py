"""Text and predictions of NYT10's shape."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

SENTENCES = {"train": 52_261, "test": 17_245}  # A tenth of it.
WORDS, RELATIONS, TOKENS = 114_000, 52, 38


def write_corpus(path: Path, sentences: int, chance: np.random.Generator) -> list[str]:
    """Zipfian words and bag sizes in Lin's format. Returns the pairs, as two cells each."""
    words = np.array([f"w{number}" for number in range(WORDS)])
    pairs: list[str] = []
    with path.open("w", encoding="utf-8") as file:
        while sentences > 0:
            head, tail = f"{path.stem}_{len(pairs)}", f"place_{chance.integers(20_000)}"
            pairs.append(f"{head}\t{tail}")
            label = f"r{chance.integers(RELATIONS)}" if chance.random() < 0.1 else "NA"
            size = min(int(chance.zipf(2.5)), 5_000, sentences)
            for text in words[chance.zipf(1.2, (size, TOKENS - 2)) % WORDS].tolist():
                sentence = " ".join([*text[:8], head, *text[8:20], tail, *text[20:]])
                file.write(f"{pairs[-1]}\t{pairs[-1]}\t{label}\t{sentence} ###END###\n")
            sentences -= size
    return pairs


def write_runs(
    paths: Sequence[Path], pairs: Sequence[str], size: int, chance: np.random.Generator
) -> None:
    """Random predictions, of which no two runs share one."""
    triples = chance.choice(len(pairs) * RELATIONS, (len(paths), size), replace=False).tolist()
    for path, own in zip(paths, triples, strict=True):
        rows = (f"{pairs[t // RELATIONS]}\tr{t % RELATIONS}\t{chance.random()}\n" for t in own)
        path.write_text("head\ttail\trelation\tscore\n" + "".join(rows), "utf-8")
