"""A small text with its facts, and what to look at in a corpus built from them."""

HEADER = "head,relation,tail"
# Enough for a corpus, so that a test can add just the sentence that it is about.
BASE_TEXT = "Xan left Yor.\n\nXen left Yur.\n\n"
BASE_FACTS = [HEADER, "Xan,left,Yor", "Xen,left,Yur"]

PEOPLE = [f"{given} {family}" for given in ("Alda", "Boren", "Cirel") for family in "PQRS"]
BIRTHS = [(who, "born_in", f"Town {n}") for n, who in enumerate(PEOPLE)]
STORIES = [f"As we know, {who} was born in {town} a long time ago." for who, _, town in BIRTHS]
SENTENCES = "\n".join(STORIES)


def table(rows, delimiter=","):
    return [delimiter.join(row) for row in rows]


def rows_of(built, splits=("train", "dev", "test")):
    """(head id, relation, tail id, the sentence with [head] and {tail} marked)."""
    corpus, rows = built.corpus, set()
    for split in (getattr(corpus, name) for name in splits):
        for number, relation in split.labels:
            head, tail = (corpus.entity_ids[each] for each in split.pairs[split.pairs_of(number)])
            sentence = split.sentence(number)
            text = sentence["text"]
            marks = [(*sentence["head"], "[]"), (*sentence["tail"], "{}")]
            for start, end, (left, right) in sorted(marks, reverse=True):
                text = text[:start] + left + text[start:end] + right + text[end:]
            if head[:1] + tail[:1] not in ("XY", "YX"):
                rows.add((head, corpus.relations[relation], tail, text))
    return rows


def facts_of(built):
    return {row for row in rows_of(built) if row[1] != "NA"}


def marked(build, text, *facts, **more):
    return {row[3] for row in facts_of(build(BASE_TEXT + text, [*BASE_FACTS, *facts], **more))}
