"""What `backup` and `restore` say of a backup."""

from typing import Any

from dsre_app.keeping.archive import Manifest

_COUNTED = {
    "accounts": "auth.user",
    "corpora": "experiments.corpus",
    "runs": "experiments.run",
    "studies": "judging.study",
    "judgements": "judging.judgement",
}


def contents(manifest: Manifest) -> tuple[str, dict[str, Any]]:
    """As text and as data."""
    counts = {name: manifest.tables[label].rows for name, label in _COUNTED.items()}
    counts["folders"] = len(manifest.folders)
    lines = [f"  {name.capitalize():<11}{count:>10,}" for name, count in counts.items()]
    lines += [f"The storage had lost {key}, so the backup lacks it." for key in manifest.missing]
    return "\n".join(lines), {"made_at": manifest.made_at, **counts, "missing": manifest.missing}
