from annotation.judging.models.answers import Judgement, Seat
from annotation.judging.models.items import Guideline, Item, Verdict
from annotation.judging.models.people import Invitation, Member
from annotation.judging.models.studies import Study, StudyRun
from annotation.judging.models.tasks import ANSWERS_PER_ITEM, Entry, Task

__all__ = [
    "ANSWERS_PER_ITEM",
    "Entry",
    "Guideline",
    "Invitation",
    "Item",
    "Judgement",
    "Member",
    "Seat",
    "Study",
    "StudyRun",
    "Task",
    "Verdict",
]
