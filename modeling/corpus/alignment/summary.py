"""What an alignment found and missed, as JSON and in words."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from heapq import nsmallest
from pathlib import Path
from typing import Any

from modeling.corpus.alignment.knowledge import KnowledgeBase
from modeling.corpus.alignment.names import Name
from modeling.corpus.alignment.options import LAYOUTS
from modeling.corpus.alignment.pairs import Harvest
from modeling.corpus.rows import Pair
from modeling.errors import InputError

MOST_NAMES_LISTED = 50
_MOST_NAMES_IN_A_LINE = 3


def summarise(
    knowledge: KnowledgeBase, harvest: Harvest, splits: Mapping[Pair, str]
) -> dict[str, Any]:
    seen = {name for fit in harvest.fits for name in fit.names}
    found = {name.entity for name in seen}
    missed = [min(names) for entity, names in knowledge.names.items() if entity not in found]
    unused = {
        alias
        for entity, aliases in knowledge.aliases.items()
        for alias in aliases
        if Name(alias, entity) not in seen
    }
    ambiguous, candidates = Counter[str](), defaultdict[str, set[str]](set)
    for fit, mentions in harvest.fits.items():
        if not fit.entity:
            ambiguous[fit.names[0].text] += mentions
            candidates[fit.names[0].text].update(name.entity for name in fit.names)
    commonest = sorted(ambiguous.items(), key=lambda item: (-item[1], item[0]))
    return {
        "lines": [title for layout, title in LAYOUTS.items() if layout in harvest.layouts],
        "ignored_case": harvest.ignored_case,
        "sentences": harvest.sentences,
        "sentences_with_a_pair": len(harvest.evidence),
        "facts": sum(map(len, knowledge.relations.values())),
        "facts_found": sum(len(knowledge.either_way(pair)) for pair in harvest.pairs),
        "entities": len(knowledge.names),
        "entities_never_found": len(missed),
        "some_entities_never_found": nsmallest(MOST_NAMES_LISTED, missed),
        "aliases_never_found": len(unused),
        "some_aliases_never_found": nsmallest(MOST_NAMES_LISTED, unused),
        "alias_rows_passed_over": knowledge.alias_rows_passed_over,
        "ambiguous_names": len(ambiguous),
        "ambiguous_mentions": ambiguous.total(),
        "some_ambiguous_names": [
            {
                "name": name,
                "mentions": mentions,
                "entities": nsmallest(MOST_NAMES_LISTED, candidates[name]),
            }
            for name, mentions in commonest[:MOST_NAMES_LISTED]
        ],
        "na_pairs_dropped": 2 * (len(harvest.pairs) - len(splits)),  # Both orders of each.
    }


def describe(found: Mapping[str, Any]) -> Iterator[str]:
    """The summary as sentences."""
    yield f"Fact table: {found['columns']}."
    yield f"Text: {'; '.join(found['lines'])} (see --lines)."
    if found["ignored_case"]:
        yield "Names were matched in any letter case."
    yield "Sentences with two entities: {sentences_with_a_pair:,} of {sentences:,}.".format(**found)
    yield "Facts found in a sentence: {facts_found:,} of {facts:,}.".format(**found)
    for kind in "entities", "aliases":
        if names := found[f"some_{kind}_never_found"]:
            yield f"{kind.title()} never found: {found[f'{kind}_never_found']:,} ({_some(names)})."
    if count := found["alias_rows_passed_over"]:
        yield f"Rows of the alias table about other entities: {count:,}."
    if names := [each["name"] for each in found["some_ambiguous_names"]]:
        count = f"{found['ambiguous_mentions']:,} ({_some(names)})"
        yield f"Mentions left out because several entities have the name: {count}."
    if found["na_pairs_dropped"]:
        yield f"NA pairs dropped from train: {found['na_pairs_dropped']:,}."
    if count := found.get("test_rows_with_a_training_sentence"):
        yield f"Test rows whose sentence is in train too, for another pair: {count:,}."


def too_few_facts(kb: Path, found: Mapping[str, Any]) -> InputError:
    cause = (
        f"{kb.name}: {'only one pair' if found['facts_found'] else 'no pair'} with a fact is named "
        "in a sentence, and a corpus needs one to train on and one to test on."
    )
    advice = (
        "Names must be spelled as in the text, or have aliases. See also --columns, --ignore-case "
        "and --lines."
    )
    return InputError("\n".join([cause, *describe(found), advice]))


def _some(names: list[str]) -> str:
    shown = [f"“{name}”" for name in names[:_MOST_NAMES_IN_A_LINE]]
    return ", ".join(shown + ["…"] * (len(names) > len(shown)))
