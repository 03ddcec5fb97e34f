from annotation.judging.models.answers import Judgement, Seat
from annotation.judging.models.items import Guideline, Item, Verdict
from annotation.judging.models.studies import Entry, Member, Study, Task

__all__ = ["Entry", "Guideline", "Item", "Judgement", "Member", "Seat", "Study", "Task", "Verdict"]
