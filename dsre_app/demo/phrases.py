"""The wording of the synthetic corpus. `{h}` is the head and `{t}` the tail."""

from typing import NamedTuple


class Relation(NamedTuple):
    head: str
    tail: str
    stating: tuple[str, ...]


RELATIONS = {
    "born_in": Relation(
        "person",
        "town",
        (
            "{h} was born in {t} in {year}",
            "{h}, a native of {t}, became a well-known {job}",
            "{t} put up a plaque on the house where {h} was born",
            "the {job} {h} came into the world in {t}",
            "{t}, the birthplace of {h}, holds a small festival each {month}",
        ),
    ),
    "lives_in": Relation(
        "person",
        "town",
        (
            "{h} lives in {t} with two dogs",
            "{h}, a resident of {t}, works as a {job}",
            "{h} settled in {t} in {year} and is still there",
            "{t} has been home to {h} since {year}",
            "neighbours in {t} see {h} leave the house at seven every morning",
        ),
    ),
    "founder_of": Relation(
        "person",
        "firm",
        (
            "{h} founded {t} in {year}",
            "{t} was started by {h} in a rented garage",
            "{h}, the founder of {t}, trained as a {job}",
            "{h} set up {t} with borrowed money",
            "{t} owes its existence to {h}, who built it from nothing",
        ),
    ),
    "works_for": Relation(
        "person",
        "firm",
        (
            "{h} works for {t} as a {job}",
            "{t} hired {h} last {month}",
            "{h}, a senior {job} at {t}, declined to comment",
            "{h} has been on the staff of {t} since {year}",
            "{t} promoted {h} after a single year",
        ),
    ),
    "based_in": Relation(
        "firm",
        "town",
        (
            "{h} is based in {t}",
            "{h} has had its headquarters in {t} since {year}",
            "{t} is home to the head office of {h}",
            "{h}, a {t} company, reported higher profits",
            "{h} runs its business from a former mill in {t}",
        ),
    ),
}

# Sentences that name both entities and state none of the relations. Some come close.
UNRELATED = {
    ("person", "town"): (
        "{h} gave a talk in {t} last {month}",
        "{h} changed trains at {t}",
        "a gallery in {t} is showing photographs by {h}",
        "{h} has never set foot in {t}",
        "a cousin of {h} was born in {t}",
        "{h} wrote a novel about a {job} who lives in {t}",
        "{t} invited {h} to open its new library",
    ),
    ("person", "firm"): (
        "{h} criticised {t} in an open letter",
        "{h} bought shares in {t} in {year}",
        "{t} sued {h} over a patent",
        "{h} turned down a job at {t}",
        "{h} once interviewed the founder of {t}",
        "{h} said that {t} charges too much",
    ),
    ("firm", "town"): (
        "{h} sponsored a road race in {t}",
        "{h} sells most of its goods in {t}",
        "a lorry owned by {h} broke down near {t}",
        "{h} decided against moving its headquarters to {t}",
        "protesters in {t} called for a boycott of {h}",
    ),
}

OPENINGS = ("", "", "", "According to the local paper, ", "Friends say that ", "As it happens, ")

FILLERS = {
    "job": "chemist designer lawyer translator surveyor journalist baker historian".split(),
    "month": "January March April June September October November".split(),
    "year": [str(year) for year in range(1955, 2015)],
}

# Names are put together from parts, so that they belong to nobody.
NAME_PARTS = {
    "person": (
        "Ada Bram Cleo Dov Edda Finn Gita Hugo Ines Joss Kaia Lev Mira Nils Orla Pim".split(),
        " Ash, Bram, Corr, Dunn, Elm, Farr, Gald, Hask, Iver, Kest, Lorr, Marl".split(","),
        "ovane ithe urne aveth olme ewick antry isson".split(),
    ),
    "town": (
        "Aber Brack Cald Dray Esk Fenn Glen Harrow Ilm Kirk Lang Mar Nor Oak".split(),
        "en ling wither os al und".split(),
        "mouth stead haven thorpe combe".split(),
    ),
    "firm": (
        "Alt Brev Cind Dov Embr Flux Grav Hel Irid Jov Kelv Lum".split(),
        "ora ix anta eon ari".split(),
        " Labs, Foods, Press, Motors, Textiles, Freight, Optics".split(","),
    ),
}
