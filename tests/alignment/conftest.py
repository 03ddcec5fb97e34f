import pytest

from modeling.corpus.alignment import Options, align_corpus
from tests.alignment.sources import (
    BIRTHS,
    HEADER,
    SENTENCES,
    table,
)


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")

    def write(name, content):
        if not isinstance(content, bytes):
            content = (content if isinstance(content, str) else "\n".join(content)).encode()
        (folder / name).write_bytes(content)
        return folder / name

    def build(text=SENTENCES, kb=None, aliases=None, descriptions=None, **options):
        return align_corpus(
            text=[write("text.txt", text)],
            kb=write("facts.csv", [HEADER, *table(BIRTHS)] if kb is None else kb),
            aliases=aliases and write("aliases.csv", aliases),
            descriptions=descriptions and write("descriptions.csv", descriptions),
            options=Options(**options),
        )

    return build
