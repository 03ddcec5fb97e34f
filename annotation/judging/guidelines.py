"""A corpus's guideline. A version never changes, since verdicts rest on it."""

from collections.abc import Collection, Mapping

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from annotation.judging.enrolment import store_items
from annotation.judging.models import Guideline, Item, Judgement, Study, Task
from annotation.judging.usual_wordings import USUAL_WORDINGS
from annotation.judging.wordings import SLOTS, Wording, wording_of
from modeling.errors import InputError, refuse_any
from modeling.experiments import rows
from modeling.experiments.models import Corpus
from modeling.textfiles import printable, printable_lines

MAX_TEXT_LENGTH = 50_000
MAX_WORDING_LENGTH = 2_000


def current_guideline(corpus: Corpus) -> Guideline:
    first = {"text": Guideline.FIRST_TEXT, "wordings": USUAL_WORDINGS}
    corpus.guidelines.get_or_create(version=1, defaults=first)
    return corpus.guidelines.latest("version")


def wordings_for(corpus: Corpus, guideline: Guideline | None = None) -> dict[str, Wording]:
    """For each relation of the corpus, and any other that its studies ask about."""
    guideline = guideline or current_guideline(corpus)
    asked = (
        Item.objects.filter(guideline__corpus=corpus).values_list("relation", flat=True).distinct()
    )
    relations = sorted({*corpus.open().relations[1:], *asked})
    return {relation: wording_of(guideline, relation) for relation in relations}


def unstarted_studies(corpus: Corpus) -> QuerySet[Study]:
    """Those that can move to a new version, since no verdict of theirs rests on the old one."""
    judged = Judgement.objects.filter(task__study=OuterRef("pk"))
    inherited = Task.objects.filter(study=OuterRef("pk"), inherited_from__isnull=False)
    return corpus.studies.filter(~Exists(judged), ~Exists(inherited), closed_at=None)


@transaction.atomic
def revise_guideline(
    corpus: Corpus,
    text: str,
    wordings: Mapping[str, Wording],
    user: User,
    studies: Collection[Study] = (),
) -> Guideline:
    """Makes a new version if anything differs. Relations that are left out keep their wording."""
    text = printable_lines(text)
    wordings = {
        printable(relation): Wording(
            claim=printable(each["claim"]).strip(), definition=printable_lines(each["definition"])
        )
        for relation, each in wordings.items()
    }
    _check(text, wordings)
    Corpus.objects.select_for_update(no_key=True).only("pk").get(pk=corpus.pk)
    guideline = current_guideline(corpus)
    changed = {name: each for name, each in wordings.items() if each != wording_of(guideline, name)}
    if changed or text != guideline.text:
        guideline = corpus.guidelines.create(
            version=guideline.version + 1,
            text=text,
            wordings=guideline.wordings | changed,
            created_by=user,
        )
    for study in studies:
        _move(study, guideline)
    return guideline


def _check(text: str, wordings: Mapping[str, Wording]) -> None:
    problems = []
    if not 0 < len(text) <= MAX_TEXT_LENGTH:
        problems.append(f"The guideline's text has 1 to {MAX_TEXT_LENGTH:,} characters.")
    for relation, each in wordings.items():
        if set(SLOTS.findall(each["claim"])) != {"head", "tail"}:
            problems.append(f"The claim for {relation} needs both {{head}} and {{tail}}.")
        if max(len(each["claim"]), len(each["definition"])) > MAX_WORDING_LENGTH:
            problems.append(
                f"The claim and the definition for {relation} may each have at most "
                f"{MAX_WORDING_LENGTH:,} characters."
            )
    refuse_any(problems)


def _move(study: Study, guideline: Guideline) -> None:
    """The tasks keep their numbers and their order."""
    with study.locked():
        if not unstarted_studies(guideline.corpus).filter(pk=study.pk).exists():
            raise InputError(
                f"The study “{study}” has begun or is on another corpus: its guideline stays."
            )
        tasks = list(study.tasks.select_related("item"))
        keys = [task.item.key for task in tasks]
        item_ids = store_items(guideline, [task.item for task in tasks])
        for task, key in zip(tasks, keys, strict=True):
            task.item_id = item_ids[key]
        rows.write(rows.updating(tasks, "item_id"))
        study.guideline = guideline
        study.save(update_fields=["guideline"])
