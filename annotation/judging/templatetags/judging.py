from django import template
from django.contrib.auth.models import User
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from annotation.judging.ledger import MAX_NOTE_LENGTH
from annotation.judging.models import Guideline, Item, Study
from annotation.judging.wordings import claim_parts, wording_of

register = template.Library()


@register.simple_tag
def claim(guideline: Guideline, item: Item) -> SafeString:
    pieces = (
        [format_html('<mark class="{}"><bdi>{}</bdi></mark>', role, text) if role else text]
        for text, role in claim_parts(guideline, item)
    )
    return format_html_join("", "{}", pieces)


@register.simple_tag
def definition(guideline: Guideline, item: Item) -> str:
    return wording_of(guideline, item.relation)["definition"]


@register.filter
def annotates(user: User, study: Study) -> bool:
    return study.members.filter(user=user, left_at=None).exists()


@register.simple_tag
def longest_note() -> str:
    return str(MAX_NOTE_LENGTH)
