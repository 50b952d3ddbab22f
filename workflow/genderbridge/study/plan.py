"""A study as a table: each job that translates, with the setups whose outputs it writes."""

from itertools import product
from typing import NamedTuple

from genderbridge.core.errors import UserError
from genderbridge.core.settings import OutsideSystem, Study
from genderbridge.evaluation.outputs import Written, folder_name
from genderbridge.evaluation.setups import Setup, grid_setups, outside_setup, run_name
from genderbridge.systems.specs import Spec

FUDGE_SYSTEMS = ("standard", "tagged")


class Outside(NamedTuple):
    """A system that the study scores but does not train."""

    settings: OutsideSystem
    spec: Spec


class Plan:
    """Each table's keys are the jobs' folders under `translations/`."""

    def __init__(self, study: Study) -> None:
        folder = study.results / "translations"
        self.grid: dict[str, list[Written]] = {}
        for bridge, model, seed in product(study.bridges, study.models, study.seeds):
            setups, unit = grid_setups(bridge, model, study.is_guided), f"{bridge}/{model}/{seed}"
            self.grid[unit] = [Written(setup, str(seed), folder / unit / setup.decoding) for setup in setups]

        self.fudge = {
            f"fudge/{name}": [
                Written(Setup(name, name, lambda_=lambda_), "", folder / "fudge" / name / f"lambda_{lambda_:g}")
                for lambda_ in study.fudge.weights
            ]
            for name in FUDGE_SYSTEMS
            if study.runs_fudge
        }

        self.outside: dict[str, list[Written]] = {}
        self.systems: dict[str, Outside] = {}
        for entry in study.systems:
            spec = Spec.parse(entry.system)
            name = entry.name or run_name(spec.label, entry.via, entry.gender)
            translator = repr((spec.legs, spec.pivots, entry.beam, entry.prompt))
            setup, unit = outside_setup(name, translator, entry.via, entry.gender), f"systems/{folder_name(name)}"
            if unit in self.outside or any(setup == own.setup for (own,) in self.outside.values()):
                raise UserError(f"systems: {name} is there twice")
            self.outside[unit], self.systems[unit] = [Written(setup, "", folder / unit)], Outside(entry, spec)

        self.scored = self.grid | self.outside
        self.everything = self.scored | self.fudge
