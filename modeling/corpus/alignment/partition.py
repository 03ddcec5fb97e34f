"""Which split each pair of entities falls in. Both orders of a pair go together."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

from modeling.arrays import text_hash
from modeling.corpus.alignment.options import Options
from modeling.corpus.rows import Pair
from modeling.corpus.split import MIN_DEV_FACTS


def partition(relations: Mapping[Pair, Collection[str]], options: Options) -> dict[Pair, str]:
    """`relations` has each pair's facts in either order. A dropped NA pair gets no split."""
    drawn = sorted(relations, key=lambda pair: text_hash(f"{options.seed}\t{pair[0]}\t{pair[1]}"))
    strata = _strata({pair: relations[pair] for pair in drawn if relations[pair]})
    dev_pairs = sum(
        _sizes(len(pairs), options.test_share, options.dev_share)[1] for pairs in strata
    )
    dev_share = options.dev_share if dev_pairs >= MIN_DEV_FACTS else 0

    splits: dict[Pair, str] = {}
    negatives = [pair for pair in drawn if not relations[pair]]
    for pairs in *strata, negatives:
        test, dev = _sizes(len(pairs), options.test_share, dev_share)
        train = pairs[test + dev :]
        if pairs is negatives:
            train = train[: round(len(train) * options.train_na_share)]
        splits |= dict.fromkeys(pairs[:test], "test")
        splits |= dict.fromkeys(pairs[test : test + dev], "dev")
        splits |= dict.fromkeys(train, "train")
    return splits


def _strata(relations: Mapping[Pair, Collection[str]]) -> list[list[Pair]]:
    """Pairs by their rarest relation. Those that would be alone form one more group."""
    counts = Counter(relation for its in relations.values() for relation in its)
    groups = defaultdict(list)
    for pair, its in relations.items():
        groups[min(its, key=lambda relation: (counts[relation], relation))].append(pair)
    alone = [pairs[0] for pairs in groups.values() if len(pairs) == 1]
    return [*(pairs for pairs in groups.values() if len(pairs) > 1), alone]


def _sizes(pairs: int, test_share: float, dev_share: float) -> tuple[int, int]:
    """Of test and dev. Train has the first pair of a group, and test the second."""
    spare = max(pairs - 1, 0)
    test = min(max(round(pairs * test_share), 1), spare)
    return test, min(round(pairs * dev_share), spare - test)
