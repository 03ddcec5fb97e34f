"""The sentences of a text that name two entities, and what was passed over on the way."""

from collections import Counter, deque
from collections.abc import Callable
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from modeling.corpus.alignment.names import Fit, NameFinder
from modeling.corpus.alignment.options import Options
from modeling.corpus.alignment.paragraphs import (
    are_lower_cased,
    are_wrapped,
    read_paragraphs,
    sample_lines,
)
from modeling.corpus.alignment.sentences import MAX_LENGTH, Sentence, split_sentences
from modeling.corpus.records import Span
from modeling.corpus.rows import Pair
from modeling.corpus.skipped import SkippedRow, skipped_row
from modeling.errors import InputError
from modeling.unpacking import watching_reads

MAX_ENTITIES = 20  # Each is paired with every other. A sentence with more is a list.


class Evidence(NamedTuple):
    text: str
    mentions: tuple[tuple[str, int, int], ...]  # Entity, start and end, in the text's order.

    def nearest(self) -> dict[Pair, tuple[Span, Span]]:
        """Each two entities, the lesser id first, at the mentions that stand closest together."""
        found: dict[Pair, tuple[Span, Span]] = {}
        gaps: dict[Pair, int] = {}
        latest: dict[str, Span] = {}
        for entity, start, end in self.mentions:
            here = latest[entity] = start, end
            for other, there in latest.items():
                pair = (entity, other) if entity < other else (other, entity)
                if other != entity and start - there[1] < gaps.get(pair, len(self.text)):
                    gaps[pair] = start - there[1]
                    found[pair] = (here, there) if entity < other else (there, here)
        return found


class Harvest:
    def __init__(self, finder: NameFinder, options: Options) -> None:
        self.finder = finder
        self.options = options
        self.evidence: deque[Evidence] = deque()
        self.pairs: set[Pair] = set()  # The lesser id first.
        self.sentences = 0
        self.layouts: set[str] = set()
        self.ignored_case = False
        self.fits: Counter[Fit] = Counter()
        self.skipped: list[SkippedRow] = []

    def read(self, path: Path, on_share: Callable[[float], None]) -> None:
        sample, sentences_before = sample_lines(path), self.sentences
        layout = self.options.lines or ("wrapped" if are_wrapped(sample) else "paragraphs")
        ignore_case = self.options.ignore_case or are_lower_cased(sample)
        self.layouts.add(layout)
        self.ignored_case |= ignore_case

        find_names = partial(self.finder.find, ignore_case=ignore_case)
        language = self.options.language[:2].lower() or "en"
        with watching_reads(on_share):
            for line, text in read_paragraphs(path, wrapped=layout == "wrapped"):
                for sentence in (
                    [Sentence(text, find_names(text[:MAX_LENGTH]))]
                    if layout == "sentences"
                    else split_sentences(text, find_names, language)
                ):
                    if reason := self._take(sentence):
                        self.skipped.append(skipped_row(path, line, reason, sentence.text))
        if self.sentences == sentences_before:
            raise InputError(f"{path.name} has no text.")

    def _take(self, sentence: Sentence) -> str | None:
        """Why the sentence is unusable, if it is."""
        self.sentences += 1
        if len(sentence.text) > MAX_LENGTH:
            return f"a sentence of over {MAX_LENGTH:,} characters"
        self.fits.update(mention.fit for mention in sentence.mentions)
        mentions = [(fit.entity, start, end) for start, end, fit in sentence.mentions if fit.entity]
        entities = sorted({entity for entity, _, _ in mentions})
        if len(entities) > MAX_ENTITIES:
            return f"a sentence that names over {MAX_ENTITIES} entities"
        if len(entities) > 1:
            self.evidence.append(Evidence(sentence.text, tuple(mentions)))
            self.pairs.update(combinations(entities, 2))
        return None
