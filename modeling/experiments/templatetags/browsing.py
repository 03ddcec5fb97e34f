"""How a search's match appears in a sentence."""

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from modeling.corpus.records import Span
from modeling.corpus.split import Sentence
from modeling.experiments.templatetags.display import highlighted

register = template.Library()


@register.filter
def with_match(sentence: Sentence, match: Span | None) -> SafeString:
    """Highlighted, with the match marked. That mark grows around a mention that it would cut."""
    if not match:
        return highlighted(sentence)
    start, end = match
    for first, last in (sentence["head"], sentence["tail"]) * 2:  # Twice, as they may overlap.
        if first < end and start < last:
            start, end = min(start, first), max(end, last)
    parts = (0, start), (start, end), (end, len(sentence["text"]))
    pieces = (highlighted(_part(sentence, *part)) for part in parts)
    return format_html('{}<mark class="match">{}</mark>{}', *pieces)


def _part(sentence: Sentence, start: int, end: int) -> Sentence:
    def moved(span: list[int]) -> list[int]:
        return [min(max(place, start), end) - start for place in span]

    text = sentence["text"][start:end]
    return Sentence(text=text, head=moved(sentence["head"]), tail=moved(sentence["tail"]))
