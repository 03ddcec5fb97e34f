"""From text and facts to a corpus."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from modeling.corpus.alignment.alias_tables import read_aliases
from modeling.corpus.alignment.fact_tables import read_facts
from modeling.corpus.alignment.knowledge import KnowledgeBase
from modeling.corpus.alignment.names import NameFinder
from modeling.corpus.alignment.options import Options
from modeling.corpus.alignment.pairs import Evidence, Harvest
from modeling.corpus.alignment.partition import partition
from modeling.corpus.alignment.summary import summarise, too_few_facts
from modeling.corpus.descriptions import read_descriptions
from modeling.corpus.importing import ImportedCorpus, assemble, with_word_vectors
from modeling.corpus.progress import OnProgress, Progress
from modeling.corpus.records import Entity, Record
from modeling.corpus.rows import Inventory, Pair, Rows
from modeling.corpus.word_vectors import vector_size

FORMAT = "text aligned with facts"
_SENTENCES_PER_REPORT = 10_000


def align_corpus(
    *,
    text: Sequence[Path],
    kb: Path,
    aliases: Path | None = None,
    descriptions: Path | None = None,
    vectors: Path | None = None,
    options: Options = Options(),  # noqa: B008 (It is frozen.)
    on_progress: OnProgress = lambda stage, fraction: None,
) -> ImportedCorpus:
    if vectors:
        vector_size(vectors)  # A wrong file is refused before the long part.
    on_progress(f"Reading {kb.name}", 0)
    table = read_facts(kb, options.columns, options.na)
    knowledge = KnowledgeBase(table.facts, table.na_labels)
    table.facts.clear()
    if aliases:
        read_aliases(aliases, knowledge)
    names = knowledge.shown_names()
    described = read_descriptions(descriptions, names) if descriptions else {}

    harvest = _harvest(text, knowledge, options, on_progress)
    relations = {pair: knowledge.either_way(pair) for pair in harvest.pairs}
    splits = partition(relations, options)
    found = summarise(knowledge, harvest, splits) | {"columns": table.columns}
    if sum(map(bool, relations.values())) < 2:
        raise too_few_facts(kb, found)

    inventory = Inventory()
    rows = {name: Rows(inventory, labelled=True) for name in sorted(set(splits.values()))}
    total = len(harvest.evidence)
    for done in range(total):
        if done % _SENTENCES_PER_REPORT == 0:
            on_progress("Labelling pairs", 0.5 + 0.4 * done / total)
        # Taken off, so that the sentences are never all held twice.
        for split, record in _records(harvest.evidence.popleft(), splits, knowledge, names):
            rows[split].add(record)
    for split_rows in rows.values():
        split_rows.format = FORMAT
    rows["train"].skipped = table.skipped + harvest.skipped
    shared = np.isin(rows["test"].text_hash, rows["train"].text_hash)
    found["test_rows_with_a_training_sentence"] = int(shared.sum())

    on_progress("Building bags", 0.9)
    built = assemble(rows, descriptions=described)
    if vectors:
        on_progress(f"Reading {vectors.name}", 0.95)
        built = with_word_vectors(built, vectors)
    told = {
        "na_labels": sorted({"NA", *table.na_labels}),
        "mentions": {"by name or alias": sum(map(len, rows.values()))},
        "alignment": found,
    }
    return built._replace(summary=built.summary | told)


def _harvest(
    paths: Sequence[Path], knowledge: KnowledgeBase, options: Options, on_progress: OnProgress
) -> Harvest:
    if knowledge.is_in_capitals():
        options = replace(options, ignore_case=True)
    harvest = Harvest(NameFinder(knowledge.all_names()), options)
    progress = Progress(paths, lambda stage, fraction: on_progress(stage, fraction / 2))
    for path in paths:
        harvest.read(path, progress.start(path))
    return harvest


def _records(
    evidence: Evidence,
    splits: Mapping[Pair, str],
    knowledge: KnowledgeBase,
    names: Mapping[str, str],
) -> Iterator[tuple[str, Record]]:
    """Both orders of each pair. An order that the table has no fact for is NA."""
    for pair, spans in evidence.nearest().items():
        if split := splits.get(pair):
            one, other = (
                Entity(entity, names[entity], span, evidence.text[span[0] : span[1]])
                for entity, span in zip(pair, spans, strict=True)
            )
            for head, tail in (one, other), (other, one):
                labels = knowledge.relations.get((head.id, tail.id), ("NA",))
                yield split, Record(evidence.text, head, tail, labels)
