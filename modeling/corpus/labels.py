"""Which labels mean "no relation", and how the others are numbered."""

from collections.abc import Collection

from modeling.errors import InputError

ALWAYS_NA = {"na", "n/a", "no_relation", "no relation", "no-relation", "norelation"}
NA_IF_ALONE = {"other", "none", "unknown"}  # Beside an "NA" these are ordinary relations.
_MISSING = {"nan", "#n/a", "[]"}  # What tools make of an "NA", of a gap, or of no labels.
SURELY_NO_RELATION = ALWAYS_NA | _MISSING


def may_mean_na(label: str) -> bool:
    return label.casefold() in SURELY_NO_RELATION | NA_IF_ALONE


def find_na_labels(labels: Collection[str], given: str | None) -> list[str]:
    def among(spellings: set[str]) -> list[str]:
        return sorted(label for label in labels if label.casefold() in spellings)

    if given and given not in labels:
        raise InputError(f"No row has the label “{given}”, which was given as the NA label.")
    if certain := [*filter(None, [given]), *among(ALWAYS_NA)]:
        return list(dict.fromkeys(certain + among(_MISSING)))
    likely = among(NA_IF_ALONE | _MISSING)
    if len({label.casefold() for label in likely}) > 1:
        raise InputError(
            f"Any of {', '.join(likely)} could mean “no relation”. Give the NA label (--na)."
        )
    return likely


def order_relations(
    labels: Collection[str], trained: Collection[str], na_labels: list[str]
) -> tuple[list[str], int]:
    """NA, the trained relations, then the others; and how many come before those others.

    A model's classes are the first part alone, so no test label can change its shape.
    """
    spellings: dict[str, str] = {}
    for label in sorted(set(labels).difference(na_labels)):
        if (other := spellings.setdefault(label.casefold(), label)) != label:
            raise InputError(f"The labels “{other}” and “{label}” differ only in letter case.")
    known = sorted(set(trained).difference(na_labels))
    unseen = sorted(set(labels).difference(trained, na_labels))
    return [na_labels[0] if na_labels else "NA", *known, *unseen], 1 + len(known)
