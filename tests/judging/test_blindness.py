import re

from django.test import Client
from django.urls import get_resolver, reverse

from tests.acts import answer, both_answer, task_of


def every_address(study, task):
    """One address for each route of the site, the admin's included."""
    values = {"study_id": study.pk, "task_id": task.pk, "extension": "json", "action": "discuss"}
    values["app_label"] = "judging"
    site = get_resolver()
    for prefix, resolver in ("/", site), ("/admin/", site.namespace_dict["admin"][1]):
        for name in resolver.reverse_dict:
            if isinstance(name, str):
                [(route, parameters), *_] = resolver.reverse_dict[name][0]
                yield prefix + route % {each: values.get(each, 1) for each in parameters}


def reachable(client, study, task):
    pages = {address: client.get(address) for address in every_address(study, task)}
    return {address: page.text for address, page in pages.items() if page.status_code == 200}


def without_tokens(text):
    return re.sub(r'(token" value=")[^"]+', r"\1", text)


def test_every_page_needs_a_sign_in(study):
    task = both_answer(study, 0, "yes", "no")
    assert len(list(every_address(study, task))) > 40
    assert set(reachable(Client(), study, task)) == {reverse("login"), reverse("admin:login")}


def test_an_outsider_reaches_nothing_of_the_study(study, outsider, client_of):
    pages = reachable(client_of(outsider), study, both_answer(study, 0, "yes", "no"))
    assert set(pages) == {reverse("home"), reverse("login"), reverse("admin:login")}


def test_no_page_names_a_run_or_shows_the_partners_answer_early(study, first, second, client_of):
    task = answer(study, second, task_of(study, 0), "no", note="partner's-note")
    pages = reachable(client_of(first), study, task)
    assert {address for address in pages if "/studies/" in address} == {
        reverse(name, args=[study.pk]) for name in ("desk", "inbox", "own_answers")
    }
    assert not any(re.search("secret-system|partner&#x27;s-note", text) for text in pages.values())


def test_the_desk_is_the_same_whatever_the_partner_answered(study, first, second, client_of):
    client, task = client_of(first), both_answer(study, 0, "yes")
    addresses = ["/", reverse("desk", args=[study.pk]), reverse("answer", args=[study.pk, task.pk])]

    def pages():
        return [without_tokens(client.get(address).text) for address in addresses]

    before = pages()
    for verdict in "yes", "no":
        answer(study, second, task, verdict)
        assert pages() == before


def test_a_third_annotator_sees_no_dispute_of_others(
    make_study, first, second, outsider, client_of
):
    study = make_study(annotators=[first, second, outsider])
    task = both_answer(study, 0, "yes", "no")
    assert client_of(outsider).get(reverse("thread", args=[study.pk, task.pk])).status_code == 404
    assert "Person0" not in client_of(outsider).get(reverse("inbox", args=[study.pk])).text
