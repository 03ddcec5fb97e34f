import pytest
from django.urls import reverse

from annotation.judging.guidelines import current_guideline, revise_guideline
from annotation.judging.models import Guideline, Item
from annotation.judging.usual_wordings import USUAL_WORDINGS
from annotation.judging.wordings import claim_of
from modeling.errors import InputError
from tests.acts import both_answer, queue_of


def wording(claim, definition=""):
    return {"born_in": {"claim": claim, "definition": definition}}


def test_a_claim_is_a_sentence_and_names_stay_text(corpus):
    guideline = current_guideline(corpus)
    item = Item(head="{tail} %s", tail="Oslo", relation="born_in")
    assert claim_of(guideline, item) == "{tail} %s was born in Oslo."
    item.relation = "/made/up_{head}"
    assert claim_of(guideline, item) == "{tail} %s has the relation “up head” to Oslo."
    item.relation = "Cause-Effect(e2,e1)"
    assert claim_of(guideline, item) == "Oslo has the relation “Cause-Effect” to {tail} %s."


def test_only_a_change_makes_a_version(corpus, researcher):
    same = Guideline.FIRST_TEXT.replace("\n", "\r\n")
    assert revise_guideline(corpus, same, USUAL_WORDINGS, researcher).version == 1
    assert revise_guideline(corpus, "Be strict.", USUAL_WORDINGS, researcher).version == 2
    third = revise_guideline(corpus, "Be strict.", wording("{tail} saw {head} born."), researcher)
    assert (third.version, third.wordings["lives_in"]) == (3, USUAL_WORDINGS["lives_in"])
    assert corpus.guidelines.get(version=1).text == Guideline.FIRST_TEXT


def test_verdicts_stay_with_their_version(study, make_study, researcher):
    both_answer(study, 0, "yes", "yes")
    with pytest.raises(InputError, match="has begun"):
        revise_guideline(study.corpus, "Be strict.", {}, researcher, [study])
    assert current_guideline(study.corpus).version == 1
    revise_guideline(study.corpus, "Be strict.", {}, researcher)
    study.refresh_from_db()
    later = make_study("later")
    assert (study.guideline.version, later.guideline.version) == (1, 2)
    assert not later.tasks.filter(state="settled").exists()


def test_the_admin_rewords_a_study_that_has_not_begun(study, researcher, first, client_of):
    admin, numbers = client_of(researcher), queue_of(study)
    address = reverse("admin:judging_guideline_revise", args=[study.corpus_id])
    form = {"version": admin.get(address).context["form"].edition, "studies": [study.pk]}
    form |= {"text": "Be <b>strict</b>.", "definition_0": "At <i>birth</i>."}
    assert "needs both" in admin.post(address, form | {"claim_0": "{head} was born."}).text
    form["claim_0"] = "{tail} <u>saw</u> {head} born."
    assert "Guideline version 2" in admin.post(address, form, follow=True).text
    assert "has changed meanwhile" in admin.post(address, form).text

    desk = client_of(first).get(reverse("desk", args=[study.pk])).text
    for text in "&lt;b&gt;strict", "&lt;i&gt;birth", "&lt;u&gt;saw":
        assert text in desk
    assert queue_of(study) == numbers
    assert set(study.tasks.values_list("item__guideline__version", flat=True)) == {2}
