"""What people and their tools write in a cell: gaps, lists and the ends of sentences."""

import re

END_MARK = "###END###"

_GAPS = {"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None"}
_LIST = re.compile(r"""\[(?:["'].*["'])?]""")
_LIST_ITEM = re.compile(r"""(["'])(.*?)\1(?:,|\s+(?=["'])|]$)""")
_SENTENCE_END = re.compile(r"""[.!?。\uff01\uff1f]["'”’」]*$""")


def id_or_name(entity_id: str, name: str) -> str:
    return name if is_gap(entity_id) else entity_id


def is_gap(cell: str) -> bool:
    """As tools and people write one."""
    return cell.strip("_ -–—?") in _GAPS


def without_end_mark(text: str) -> str:
    return text.rstrip().removesuffix(END_MARK).rstrip()


def ends_a_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text))


def listed(cell: str) -> list[str] | None:
    """The items, if the cell holds a list as a data frame saves one."""
    return [item for _, item in _LIST_ITEM.findall(cell)] if _LIST.fullmatch(cell) else None
