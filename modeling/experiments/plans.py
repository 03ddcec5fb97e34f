"""What an experiment will train: a preset, a researcher's own list or a grid, checked whole."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import Any, TypedDict

from modeling.config import RunConfig
from modeling.config.presets import PRESETS, Configuration, Preset
from modeling.config.settings import FOLDS
from modeling.config.transformer import with_local_model
from modeling.errors import InputError, refuse_any
from modeling.experiments.models import Experiment
from modeling.experiments.naming import MAX_NAME_LENGTH
from modeling.experiments.notation import noting, read_configuration, read_grid, written
from modeling.experiments.runs import site_config
from modeling.textfiles import printable

DEFAULT_SEEDS = (1, 2, 3)
MAX_RUNS = 300


class Planned(TypedDict):
    """A configuration as it is stored, whole, so that later defaults cannot change it."""

    label: str
    method: str
    encoder: str
    settings: dict[str, Any]
    changed: str  # The settings that differed from the defaults, as they are typed.


@dataclass(frozen=True)
class Plan:
    """One of `preset`, `configurations` and `grid`. Text is read as `notation` has it."""

    preset: str | None = None
    configurations: Sequence[Configuration | str] = ()
    grid: Configuration | str | None = None
    cross_validate: bool = False
    seeds: Sequence[int | str] = DEFAULT_SEEDS
    settings: Mapping[str, object] = field(default_factory=dict)  # For all that have them.
    from_site: bool = False  # Typed by someone who may have no other access to the machines.

    def draft(self) -> Experiment:
        """The experiment that this plan gives, unsaved."""
        if sum(map(bool, (self.preset, self.configurations, self.grid))) != 1:
            raise InputError("Give a preset, configurations or a grid: one of the three.")
        if self.cross_validate and not self.grid:
            raise InputError("Cross-validation chooses among the points of a grid. Give one.")
        experiment = Experiment(shared_settings=written(self.settings))
        if self.preset:
            preset = _preset(self.preset.strip().lower())
            experiment.preset, experiment.title = preset.name, preset.title
            experiment.claims = [claim._asdict() for claim in preset.claims]
            experiment.needs_descriptions = preset.needs_descriptions
            given: Mapping[str, Configuration | str] = {c.label: c for c in preset.configurations}
        elif self.grid:
            tuning = Experiment.Tuning
            experiment.tuning = tuning.FOLDS if self.cross_validate else tuning.DEVELOPMENT
            given = self._points(self.grid)
        else:
            given = _numbered(self.configurations)
        self._check_size(len(given))
        experiment.configurations = self._checked(given)
        experiment.seeds = _checked_seeds(self.seeds, experiment.configurations[0])
        return experiment

    def _check_size(self, configurations: int) -> None:
        seeds = len(self.seeds)
        runs = configurations * FOLDS + seeds if self.cross_validate else configurations * seeds
        if not (configurations and seeds):
            raise InputError("An experiment needs at least one configuration and one seed.")
        if runs > MAX_RUNS:
            raise InputError(f"That takes {runs:,} runs. An experiment may have {MAX_RUNS}.")

    def _points(self, given: Configuration | str) -> dict[str, Configuration]:
        grid = read_grid(given) if isinstance(given, str) else given
        axes = {name: v if isinstance(v, list) else [v] for name, v in grid.settings.items()}
        if (size := prod(map(len, axes.values()))) < 2:
            raise InputError("A grid needs a setting with several values, as in alpha=0.5,0.7.")
        self._check_size(size)
        points = {}
        for number, values in enumerate(product(*axes.values()), 1):
            settings = dict(zip(axes, values, strict=True))
            varied = written({name: settings[name] for name in axes if len(axes[name]) > 1})
            label = f"{grid.label or grid.method} {varied}"
            point = Configuration(label, grid.method, grid.encoder, settings)
            points[f"Point {number} ({varied})"] = point
        return points

    def _checked(self, given: Mapping[str, Configuration | str]) -> list[Planned]:
        planned: dict[str, Planned] = {}
        problems: list[str] = []
        for place, each in given.items():
            with noting(problems, place):
                new = self._completed(read_configuration(each) if isinstance(each, str) else each)
                _check_distinct(new, planned)
                planned[place] = new
        # A fault of the shared settings, or of a whole grid, would be listed for each of them.
        refuse_any(problems if self.configurations else problems[:1])
        offered = {name for each in planned.values() for name in each["settings"]}
        if unknown := [name for name in self.settings if name not in offered]:
            raise InputError(f"None of these configurations has the setting {unknown[0]!r}.")
        return list(planned.values())

    def _completed(self, given: Configuration) -> Planned:
        defaults = RunConfig.build(given.method, given.encoder, 0, {}).values()
        shared = {name: value for name, value in self.settings.items() if name in defaults}
        # What the researcher typed last and most specifically wins.
        settings = {**given.settings, **shared} if self.preset else {**shared, **given.settings}
        if self.from_site:
            config = site_config(given.method, given.encoder, 0, settings)
        else:
            config = RunConfig.build(given.method, given.encoder, 0, with_local_model(settings))
        if config.method_settings.fold:
            raise InputError(
                "fold changes the development split, which all that are compared must share. "
                "To use the folds, cross-validate a grid."
            )
        typed = [given.method, given.encoder, written(given.settings)]
        if len(given.label) > MAX_NAME_LENGTH and not self.grid:
            raise InputError(f"A label may have {MAX_NAME_LENGTH} characters.")
        values = config.values()
        return Planned(
            label=printable(given.label).strip() or " ".join(filter(None, typed)),
            method=config.method,
            encoder=config.encoder,
            settings=values,
            changed=written({k: value for k, value in values.items() if value != defaults[k]}),
        )


def _preset(name: str) -> Preset:
    if name not in PRESETS:
        raise InputError(f"Unknown preset {name!r}. Choose from: {', '.join(PRESETS)}.")
    return PRESETS[name]


def _numbered(lines: Sequence[Configuration | str]) -> dict[str, Configuration | str]:
    return {
        f"{'Line' if isinstance(line, str) else 'Configuration'} {number}": line
        for number, line in enumerate(lines, 1)
        if not isinstance(line, str) or line.strip()
    }


def _check_distinct(new: Planned, earlier: Mapping[str, Planned]) -> None:
    for place, other in earlier.items():
        if {**other, "label": ""} == {**new, "label": ""}:
            raise InputError(f"This is the same configuration as “{place}”.")
        if other["label"] == new["label"]:
            raise InputError(f"The label “{new['label']}” is also that of “{place}”.")


def _checked_seeds(given: Sequence[int | str], example: Planned) -> list[int]:
    seeds = [RunConfig.from_record({**example, "seed": seed}).seed for seed in given]
    if len(set(seeds)) < len(seeds):
        raise InputError("The seeds must differ: a repeated one would narrow the intervals.")
    return seeds
