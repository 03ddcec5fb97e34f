"""Rankings as tables of head, tail, relation, score and rank."""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import count, product
from pathlib import Path

import numpy as np

from modeling.arrays import Array
from modeling.corpus import NA, Corpus
from modeling.corpus.labels import ALWAYS_NA, NA_IF_ALONE
from modeling.corpus.spellings import spelling
from modeling.corpus.split import label_keys
from modeling.errors import InputError, at_line
from modeling.numbers import ScoreColumn, parse_whole_number
from modeling.ranking import Ranking
from modeling.tables import read_table

COLUMNS = ("head", "tail", "relation", "score")
_NO_RANK = -1
_ROWS_AT_ONCE = 10_000


def ranking_rows(corpus: Corpus, ranking: Ranking) -> Iterator[tuple[object, ...]]:
    yield *COLUMNS, "rank"
    ids, names = np.empty(len(corpus.entity_ids), object), np.array(ranking.relation_names, object)
    entities = np.unique(corpus.test.pairs)
    ids[entities] = list(corpus.entity_ids.take(entities))
    for first in range(0, len(ranking), _ROWS_AT_ONCE):
        part = ranking.take(slice(first, first + _ROWS_AT_ONCE))
        columns = *ids[corpus.test.pairs[part.pairs].T], names[part.relations], part.scores
        yield from zip(*(column.tolist() for column in columns), count(first + 1))


def read_ranking(path: Path, corpus: Corpus) -> Ranking:
    """Another system's predictions for the corpus's test pairs. NA rows are left out."""
    find_pair = cache(_PairFinder(corpus).find)
    relation_numbers = _RelationNumbers(corpus)
    score_column = ScoreColumn()
    numbers, scores = array("q"), array("d")
    for row in read_table(path, COLUMNS, ["rank"]):
        cells = row.cells
        try:
            relation = relation_numbers[cells["relation"]]
            if relation != NA:
                pair = find_pair(cells["head"], cells["tail"])
                rank = parse_whole_number(cells["rank"], "rank") if cells["rank"] else _NO_RANK
                scores.append(score_column.parse(cells["score"]))
                numbers.extend((row.line, pair, relation, rank))
        except ValueError as error:
            raise InputError(at_line(path, row.line, str(error))) from error
    if not scores:
        raise InputError(f"{path.name} has no predictions other than NA.")

    lines, pairs, relations, ranks = np.asarray(numbers).reshape(-1, 4).T
    names = relation_numbers.names
    if score_column.ambiguous:
        cause = "the commas in the scores may be decimal marks or thousands separators. Use “.”."
        raise InputError(at_line(path, lines[0], cause))
    foreign = relations >= len(corpus.relations)
    if foreign.mean() > 0.5:
        cause = (
            f"the corpus has no relation “{names[relations[foreign][0]]}”, nor most others here."
        )
        raise InputError(at_line(path, lines[foreign][0], cause))
    ranked = ranks != _NO_RANK
    if ranked.any() and not ranked.all():
        raise InputError(at_line(path, lines[~ranked][0], "no rank, though other rows have one."))

    ranking = Ranking(names, pairs.astype(np.int32), relations.astype(np.int32), np.asarray(scores))
    kept = _without_repeats(path, ranking, lines, ranks)
    return ranking.take(kept).ordered_by(corpus.test, ranks[kept], -ranking.scores[kept])


def _without_repeats(path: Path, ranking: Ranking, lines: Array, ranks: Array) -> Array:
    keys = label_keys(ranking.pairs, ranking.relations)
    _, kept, group = np.unique(keys, return_index=True, return_inverse=True)
    first = kept[group]
    differing = np.flatnonzero((ranking.scores != ranking.scores[first]) | (ranks != ranks[first]))
    if len(differing):
        row = differing[0]
        cause = f"line {lines[first[row]]} has the same fact with another score or rank."
        raise InputError(at_line(path, lines[row], cause))
    return kept


class _RelationNumbers(dict[str, int]):
    """The corpus's numbers. A relation that it lacks gets a new one: that is a prediction too."""

    def __init__(self, corpus: Corpus) -> None:
        self.names = list(corpus.relations)
        super().__init__({name: number for number, name in enumerate(self.names)})
        self._by_spelling = dict.fromkeys(map(spelling, ALWAYS_NA | NA_IF_ALONE), NA)
        self._by_spelling |= {spelling(name): number for name, number in self.items()}

    def __missing__(self, name: str) -> int:
        if not name:
            raise ValueError("no relation.")
        self[name] = self._by_spelling.setdefault(spelling(name), len(self.names))
        if self[name] == len(self.names):
            self.names.append(name)
        return self[name]


class _PairFinder:
    def __init__(self, corpus: Corpus) -> None:
        self._pairs = {(h, t): pair for pair, (h, t) in enumerate(corpus.test.pairs.tolist())}
        self._by_id: dict[str, list[int]] = {}
        self._by_name = defaultdict(list)
        for entity in np.unique(corpus.test.pairs).tolist():
            self._by_id[corpus.entity_ids[entity]] = [entity]
            self._by_name[spelling(corpus.entity_names[entity])].append(entity)

    def find(self, head: str, tail: str) -> int:
        entities = (self._by_id.get(key) or self._by_name[spelling(key)] for key in (head, tail))
        pairs = [self._pairs[h, t] for h, t in product(*entities) if (h, t) in self._pairs]
        if not pairs:
            # Dropping it silently would drop one of the system's errors.
            raise ValueError(f"“{head}”, “{tail}” is not a pair of the corpus's test split.")
        if len(pairs) > 1:
            raise ValueError(f"several test pairs are named “{head}”, “{tail}”. Give entity ids.")
        return pairs[0]
