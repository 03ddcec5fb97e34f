"""Many annotators at once, over HTTP, against a real server."""

import json
import random
import re
import socket
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from urllib.parse import urlsplit

from benchmarks.visitor import Visitor
from tests.samples import births, write_files
from tests.site.batch import run_together

ITEMS, CHECKS, ANNOTATORS = 150, 3, 8


def open_study(project, folder):
    people = range(ITEMS)
    run, checks = folder / "run.csv", folder / "checks.csv"
    rows = (f"Person{n},Town{n},born_in,{-n}\n" for n in people)
    run.write_text("head,tail,relation,score\n" + "".join(rows))
    rows = (f"Ann{n},Oslo,born_in,Ann{n} left Oslo.,no\n" for n in range(CHECKS))
    checks.write_text("head,tail,relation,sentence,verdict\n" + "".join(rows))
    _, _, *named, _, changed = run_together(
        project,
        ("import_corpus", "c", "--test", write_files(folder, test=births(people))["test"]),
        ("import_run", "c", run, "--name", "r"),
        *(("add_user", name, "--role", "annotator") for name in "ab"),
        ("create_study", "s", "--runs", "r", "--annotators", "a", "b", "--top", ITEMS),
        ("change_study", "s", "--checks", checks, "--invite", ANNOTATORS - 2),
    )
    return named, changed["invitations"]


def hang_up_after_sending(visitor, path, form):
    """The server may or may not store this one, and nobody hears which."""
    address = urlsplit(visitor.address)
    request = visitor.request(path, form)
    visitor.cookies.add_cookie_header(request)
    headers = {"Host": address.netloc, "Content-Length": len(request.data)} | {
        "Content-Type": "application/x-www-form-urlencoded",
        **dict(request.header_items()),
    }
    lines = [f"POST /{path} HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items())]
    with socket.create_connection((address.hostname, address.port)) as line, suppress(OSError):
        line.sendall("\r\n".join([*lines, "", ""]).encode() + request.data)


def judge(visitor, name):
    chance, acknowledged = random.Random(name), []
    visitor.open("studies/1/desk/")
    while found := re.search(r'hx-post="/(.*?(\d+)/)"', visitor.page):
        path, verdict = found[1], chance.choice(["yes", "yes", "no"])
        form = visitor.tokens() | {"verdict": verdict}
        if chance.random() < 0.3:
            hang_up_after_sending(visitor, path, form)
        for _ in range(chance.choice([1, 1, 2, 3])):
            visitor.open(path, form)
        acknowledged.append((int(found[2]), name, verdict))
    return acknowledged


def test_eight_at_once_store_each_answer_once_and_two_for_each_item(project, tmp_path):
    named, links = open_study(project, tmp_path)
    with project.serving("serve", "--no-worker") as site:
        visitors = {a["user"]: Visitor(site["address"]) for a in named}
        for account in named:
            visitors[account["user"]].sign_in(account["user"], account["password"])
        for number, link in enumerate(links):
            visitor = visitors[f"guest{number}"] = Visitor(site["address"])
            visitor.open(link[1:])
            password = dict.fromkeys(("password1", "password2"), "a long enough phrase")
            visitor.submit(link[1:], username=f"guest{number}", **password)
        with ThreadPoolExecutor(ANNOTATORS) as pool:
            acknowledged = [
                a for each in pool.map(judge, visitors.values(), visitors) for a in each
            ]

    project.run("export_judgements", "s", "--output", tmp_path / "all.jsonl")
    said = map(json.loads, (tmp_path / "all.jsonl").read_text().splitlines())
    assert sorted((e["item"], e["user"], e["verdict"]) for e in said) == sorted(acknowledged)
    judges = Counter(item for item, _ in {(item, name) for item, name, _ in acknowledged})
    assert Counter(judges.values()) == {2: ITEMS, ANNOTATORS: CHECKS}
    assert len(acknowledged) == 2 * ITEMS + ANNOTATORS * CHECKS
