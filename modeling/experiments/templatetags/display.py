"""How sentences, relations, numbers and charts appear on every page."""

import json
import re
from html import escape
from itertools import pairwise

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from modeling.corpus.split import Sentence
from modeling.experiments.charts import Figure
from modeling.numbers import fraction

register = template.Library()
register.filter(fraction)


@register.filter
def highlighted(sentence: Sentence) -> SafeString:
    """The sentence with its mentions marked. They may overlap."""
    text, spans = sentence["text"], {"head": sentence["head"], "tail": sentence["tail"]}
    pieces = []
    for start, end in pairwise(sorted({0, *spans["head"], *spans["tail"], len(text)})):
        roles = " ".join(role for role, span in spans.items() if span[0] <= start < span[1])
        piece = escape(text[start:end])
        pieces.append(f'<mark class="{roles}">{piece}</mark>' if roles else piece)
    return SafeString("".join(pieces))  # format_html is too slow for a large export.


@register.filter
def in_words(relation: str) -> str:
    """`/people/person/place_of_birth` reads as “place of birth”."""
    return re.sub(r"^/.*/(?=.)", "", relation).replace("_", " ")


@register.filter
def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 90 * 60 else f"{seconds / 3600:.1f} h"


@register.simple_tag
def chart(figure: Figure) -> SafeString:
    return format_html(
        '<div class="chart" role="figure" aria-label="{}" data-figure="{}"></div>',
        figure["layout"]["title"]["text"],
        json.dumps(figure),
    )
