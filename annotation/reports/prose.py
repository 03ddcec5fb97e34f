"""What a report says in sentences: its state, its caveats and its methods paragraph."""

from collections.abc import Iterator, Sequence

from annotation.judging.models import Study, Task
from annotation.reports.measures import Report, Row
from modeling.corpus.corrections import describe_overrides


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def population_of(report: Report) -> str:
    study = report["study"]
    if study["kind"] == Study.Kind.TRAINING:
        labels = "labels and " if study["scope"] == Study.Scope.ALL else ""
        return f"doubted {labels}missing facts, training split"
    return f"{Study.Scope(study['scope']).label}, {Study.TestSet(study['test_set']).label}".lower()


def summary_of(report: Report) -> str:
    study, items = report["study"], report["items"]
    state = "closed" if study["closed"] else "at its target" if study["target_met"] else "open"
    return (
        f"Top {study['top']:,} on {study['corpus']}: {population_of(report)}. "
        f"The study is {state}, with {items['settled']:,} of {counted(items['total'], 'item')} "
        "settled."
    )


def caveats_of(report: Report) -> list[str]:
    """What a reader must know before trusting any figure."""
    study, items = report["study"], report["items"]
    caveats = []
    if report["simulated"]:
        caveats.append(
            f"Simulated: {items['simulated']:,} of the {items['total']:,} items have answers that "
            "no person gave."
        )
    if study["synthetic"]:
        caveats.append("The corpus is synthetic.")
    if study["researchers_annotating"]:
        caveats.append(
            "A researcher, who could see the runs and their rankings, was among the annotators."
        )
    if inherited := study["inherited_from_researchers"]:
        caveats.append(f"A researcher annotated {counted(inherited, 'inherited item')}.")
    if late := study["late_runs"]:
        caveats.append(
            f"{listed([f'“{run}”' for run in late])} joined the study late, so annotators may "
            f"have guessed that the late items were {'its own' if len(late) == 1 else 'theirs'}."
        )
    for run, counts in study["runs_with_verdicts"].items():
        caveats.append(f"“{run}”: {describe_overrides(counts)}")
    return caveats


def methods_of(report: Report, estimation: str) -> str:
    """Who judged what, how, and with what agreement. It can be quoted without the report."""
    study, items = report["study"], report["items"]
    sentences = [
        *_what(report),
        *_who(study, report["checks"]),
        *_agreement(report["agreement"]),
        _outcome(items),
    ]
    if report["precision"] and (study["target"] or items["settled"] < items["total"]):
        sentences.append(estimation)
    if study["target"]:
        sentences.append(f"The target {'was' if study['target_met'] else 'has not been'} met.")
    return " ".join([*sentences, *caveats_of(report)])


def _what(report: Report) -> Iterator[str]:
    study, samples = report["study"], report["distant_baseline"]
    if study["kind"] == Study.Kind.TRAINING:
        yield (
            f"For {counted(len(report['training']['by_run']), 'system')} trained on "
            f"{study['corpus']}, we checked the top {study['top']:,} of its doubts about the "
            f"distant labels ({population_of(report)}), in random order and showing every "
            "sentence of each entity pair."
        )
    else:
        yield (
            f"We evaluated the top {study['top']:,} facts of "
            f"{counted(len(report['held_out']), 'system')} on {study['corpus']} "
            f"({population_of(report)}), showing every sentence of each entity pair."
        )
    if study["kind"] == Study.Kind.SELECTOR:
        yield (
            "The same facts were also shown with only the sentences that a system selected, "
            f"along with seeded samples of {counted(samples['sentences_sampled'], 'sentence')} "
            f"and {counted(samples['facts_sampled'], 'fact')} with their distant labels."
        )
    yield (
        f"Duplicates were pooled, leaving {counted(report['items']['total'], 'item')}. Each asked "
        "whether at least one of the sentences shown states the relation between the two "
        f"entities (guideline version {study['guideline']})."
    )


def _who(study: Row, checks: Row) -> Iterator[str]:
    count, simulated = study["annotators"], study["annotators_simulated"]
    if not count:
        yield "Nobody has answered an item in this study."
        return
    people = counted(count, "simulated annotator" if simulated == count else "annotator")
    asides = [f"{simulated} simulated"] if 0 < simulated < count else []
    asides += [f"{left} left before the end"] if (left := study["annotators_left"]) else []
    yield (
        f"Answers (yes, no or unsure) came from {people}"
        f"{' (' + '; '.join(asides) + ')' if asides else ''}. An item needed two independent "
        "answers, and was shown without its system, rank, score or knowledge-base status."
    )
    if checks["items"]:
        yield (
            f"The annotators were also given {counted(checks['items'], 'check item')} with known "
            f"answers, which count in no table, and got {checks['right']:,} of "
            f"{counted(checks['answers'], 'answer')} to them right."
        )


def _agreement(agreement: Row) -> Iterator[str]:
    if not agreement["items"]:
        return
    names = {"kappa": "Cohen's kappa", "alpha": "Krippendorff's alpha"}
    defined = [f"{names[key]} {agreement[key]:.2f}" for key in names if agreement[key] is not None]
    yield (
        f"Before discussion, the two answers agreed on {agreement['observed']:.1%} of "
        f"{counted(agreement['items'], 'item')} "
        f"({', '.join(defined) or 'kappa and alpha are undefined: all answers are the same'})."
    )


def _outcome(items: Row) -> str:
    ways = [f"{items[way]:,} {label}" for way, label in Task.Basis.choices if items[way]]
    states = {"disputed": "in dispute", "open": "without two answers"}
    rest = [f"{items[state]:,} {label}" for state, label in states.items() if items[state]]
    settled = f"Items were settled as follows: {listed(ways)}" if ways else "No item is settled"
    return f"{settled}{', leaving ' + listed(rest) if rest else ''}."
