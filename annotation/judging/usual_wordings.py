"""A first wording for the relations of NYT10 and GIDS, and for a few common names."""

from annotation.judging.wordings import Wording

_BORN = "{head} was born in {tail}.", "Living, growing up or working there is not enough."
_LIVED = "{head} lives or has lived in {tail}.", "Visiting or working there is not enough."
_WORKS = "{head} works or has worked for {tail}.", "In any position, from employee to director."
_CAPITAL = "The capital of {head} is {tail}.", "Being a large city there is not enough."
_DIVISION = "A state, province, county or other unit of government."
_FOUNDER = "Alone or with others. Owning or leading it is not enough."

_USUAL = {
    "born_in": _BORN,
    "lives_in": _LIVED,
    "works_for": _WORKS,
    "founder_of": ("{head} founded {tail}.", _FOUNDER),
    "based_in": ("{head} is based in {tail}.", "Its head office is there. A branch is not enough."),
    "/base/locations/countries/states_provinces_within": (
        "{tail} is a state or province of {head}.",
        "",
    ),
    "/business/company/advisors": ("{tail} advises the company {head}.", ""),
    "/business/company/founders": ("{head} was founded by {tail}.", _FOUNDER),
    "/business/company/industry": ("{head} is in the industry {tail}.", ""),
    "/business/company/locations": ("{head} has premises in {tail}.", ""),
    "/business/company/major_shareholders": ("{tail} is a major shareholder of {head}.", ""),
    "/business/company/place_founded": ("{head} was founded in {tail}.", ""),
    "/business/company_advisor/companies_advised": ("{head} advises the company {tail}.", ""),
    "/business/company_shareholder/major_shareholder_of": (
        "{head} is a major shareholder of {tail}.",
        "",
    ),
    "/business/person/company": _WORKS,
    "/film/film/featured_film_locations": ("The film {head} features {tail}.", ""),
    "/film/film_location/featured_in_films": ("{head} features in the film {tail}.", ""),
    "/location/administrative_division/country": (
        "{head} is a division of the country {tail}.",
        _DIVISION,
    ),
    "/location/br_state/capital": _CAPITAL,
    "/location/country/administrative_divisions": (
        "{tail} is a division of the country {head}.",
        _DIVISION,
    ),
    "/location/country/capital": _CAPITAL,
    "/location/country/languages_spoken": ("{tail} is spoken in {head}.", ""),
    "/location/location/contains": (
        "{head} contains {tail}.",
        "The second place lies within the first. Being near it is not enough.",
    ),
    "/location/neighborhood/neighborhood_of": ("{head} is a neighbourhood of {tail}.", ""),
    "/location/province/capital": _CAPITAL,
    "/location/us_county/county_seat": ("The county seat of {head} is {tail}.", ""),
    "/location/us_state/capital": _CAPITAL,
    "/people/deceased_person/place_of_burial": ("{head} is buried in {tail}.", ""),
    "/people/deceased_person/place_of_death": (
        "{head} died in {tail}.",
        "Having lived or being buried there is not enough.",
    ),
    "/people/ethnicity/geographic_distribution": ("{head} people live in {tail}.", ""),
    "/people/ethnicity/people": ("The ethnicity of {tail} is {head}.", ""),
    "/people/person/children": ("{head} is a parent of {tail}.", ""),
    "/people/person/education./education/education/degree": (
        "{head} holds the degree {tail}.",
        "",
    ),
    "/people/person/education./education/education/institution": (
        "{head} studied at {tail}.",
        "Teaching or working there is not enough.",
    ),
    "/people/person/ethnicity": ("The ethnicity of {head} is {tail}.", ""),
    "/people/person/nationality": (
        "{head} is a national of {tail}.",
        "Leading or representing the country counts. Living there is not enough.",
    ),
    "/people/person/place_lived": _LIVED,
    "/people/person/place_of_birth": _BORN,
    "/people/person/profession": ("The profession of {head} is {tail}.", ""),
    "/people/person/religion": ("The religion of {head} is {tail}.", ""),
    "/people/place_of_interment/interred_here": ("{tail} is buried in {head}.", ""),
    "/sports/sports_team/location": ("The team {head} is based in {tail}.", ""),
    "/sports/sports_team_location/teams": ("The team {tail} is based in {head}.", ""),
    "/time/event/locations": ("{head} took place in {tail}.", ""),
}

USUAL_WORDINGS = {
    relation: Wording(claim=claim, definition=definition)
    for relation, (claim, definition) in _USUAL.items()
}
