"""Which files a study reads, which of them can be fetched, and what to say about the rest."""

from pathlib import Path

from genderbridge.core.errors import UserError
from genderbridge.core.hub import require_transformers
from genderbridge.core.pairs import pair_name
from genderbridge.core.settings import GenderSet, Source, Study
from genderbridge.corpora import parlamint
from genderbridge.corpora.parallel import corpus_files
from genderbridge.languages.rules import known_languages
from genderbridge.nmt.demo.synthetic import synthetic_files
from genderbridge.reader_training.files import needed_files
from genderbridge.study.plan import Plan
from genderbridge.testsets.catalogue import url_of
from genderbridge.testsets.formats import FORMATS, require_direction
from genderbridge.testsets.links import mining_files

_LISTED_MISSING = 12
_LAYOUTS = {
    "must-c": "MuST-C's text goes in {path}/en-XX/data/{{train,dev,tst-COMMON}}/txt/; audio is not needed",
    "plain": "each pair's two line-aligned files go in {path}/, named <a>-<b>.<a> and <a>-<b>.<b>",
    "europarl": "Europarl's EN.en-it.txt, IT.en-it.txt and Tags.en-it.txt go in {path}/",
} | {name: format.layout for name, format in FORMATS.items()}


class Inputs:
    def __init__(self, study: Study) -> None:
        self.study, self.plan = study, Plan(study)
        self.synthetic_files = synthetic_files(study.demo_folder)
        self.gender_sets = {source.name: source for source in study.test_sets}

    @property
    def is_synthetic(self) -> bool:
        return not set(self.all_files()).isdisjoint(self.synthetic_files)

    def pair_files(self, pair: str) -> list[Path]:
        """The corpus's files for training and validating on a language pair."""
        return self._corpus_files([pair], ["train", "valid"])

    def general_files(self) -> list[Path]:
        return self._corpus_files(self.study.general.directions, ["test"])

    def item_directions(self, name: str) -> list[str]:
        """The tested directions, and for the first test set those of FUDGE and of the probes."""
        study = self.study
        if not study.trains or name != study.test_sets[0].name:
            return study.directions
        targets = {direction.split("-")[1] for direction in study.directions}
        probed = [f"en-{language}" for language in study.probed_languages if language not in targets]
        return list(dict.fromkeys(study.directions + study.fudge.directions + probed))

    def mined_folder(self, name: str) -> Path:
        return self.study.results / "mined" / name

    def readable_source(self, name: str) -> GenderSet:
        """A mined set is read from the files that the miner writes."""
        source = self.gender_sets[name]
        if source.format != "mined":
            return source
        return GenderSet(name=name, format="tsv", path=str(self.mined_folder(name)), max_words=source.max_words)

    def gender_set_files(self, name: str) -> list[Path]:
        """What a test set's items are read from: its own files, or the miner's output."""
        return [self.mined_folder(name)] if self.gender_sets[name].format == "mined" else self.raw_files(name)

    def raw_files(self, name: str) -> list[Path]:
        """A test set's files in the data folder."""
        source, directions = self.gender_sets[name], self.item_directions(name)
        folder = Path(source.path)
        if source.format == "mined":
            return mining_files(folder, self.mined_languages(name))
        # The demo's annotations are not there to be found until its rule has run.
        annotations = [path for path in self.synthetic_files if path.parent == folder]
        return list(dict.fromkeys([*FORMATS[source.format].files(folder, directions), *annotations]))

    def mined_languages(self, name: str) -> list[str]:
        return sorted({code for direction in self.item_directions(name) for code in direction.split("-")} - {"en"})

    def text_pairs(self) -> dict[str, str]:
        """The languages whose speakers are labelled, each with the pair that supplies its text."""
        study = self.study
        codes = {code for direction in study.guided_directions for code in direction.split("-")}
        if study.runs_fudge and not study.fudge.pretrained:
            codes |= {direction.split("-")[1] for direction in study.fudge.directions}
        partner = "en" if "en" in study.languages or not codes else study.bridges[0]
        return {code: pair_name(partner, code) for code in sorted(codes)}

    def labelled_pairs(self) -> list[str]:
        """The language pairs that the `label_speakers` job reads."""
        direct = {pair_name(*direction.split("-")) for direction in self.study.guided_directions}
        return sorted({*self.text_pairs().values(), *direct})

    def speech_files(self) -> list[Path]:
        pretrained = self.study.fudge.pretrained
        return (
            [path for paths in parlamint.sittings(pretrained.speeches).items() for path in paths] if pretrained else []
        )

    def system_files(self, unit: str) -> list[Path]:
        """What an outside system reads on this disk: its outputs, its weights or its scripts."""
        spec, study = self.plan.systems[unit].spec, self.study
        tests = {source.name: study.directions for source in study.test_sets} | {"general": study.general.directions}
        named = (
            spec.for_test_set(name).files(*direction.split("-")) for name, own in tests.items() for direction in own
        )
        return sorted({path for paths in named for path in paths})

    def sources(self) -> dict[Path, Source]:
        """Every file that the study reads, with the source that it belongs to."""
        study = self.study
        if study.reader_training:
            return needed_files(study.data)
        bridges = study.equalised_bridges or study.bridges
        pairs = [f"{bridge}-{code}" for bridge in bridges for code in study.languages if code != bridge]
        pairs += study.fudge.directions if study.fudge.pretrained else self.labelled_pairs()
        corpus = [path for pair in pairs for path in self.pair_files(pair)] + self.general_files()
        tests = {path: source for source in study.test_sets for path in self.raw_files(source.name)}
        speeches = dict.fromkeys(self.speech_files(), study.fudge.pretrained.speeches) if study.fudge.pretrained else {}
        return {**tests, **(dict.fromkeys(corpus, study.corpus) if study.corpus else {}), **speeches}

    def all_files(self) -> list[Path]:
        return list(self.sources())

    def downloads(self) -> dict[Path, str]:
        """The URL of each missing file that can be fetched."""
        return {path: url_of(source, path) for path, source in self._missing().items() if source.url}

    def require(self) -> None:
        """Refuse a study whose files are neither there nor open."""
        for source in self.study.test_sets:
            for direction in self.item_directions(source.name):
                require_direction(source.name, source.format, direction)
        _require_rules("guidance.enabled" if self.study.is_guided else "fudge.directions", {*self.text_pairs()})
        if self.study.fudge.pretrained:
            require_transformers("fudge.pretrained")
        for unit, (_, spec) in self.plan.systems.items():
            if spec.has("hf"):
                require_transformers(spec.label)
            if absent := [path for path in self.system_files(unit) if not path.exists()]:
                raise UserError(f"systems: there is no file or model folder {absent[0]}")
        missing = {path: source for path, source in self._missing().items() if not source.url}
        if not missing:
            return
        lines = [
            f"{len(missing)} input files are missing:",
            *(f"  {path}" for path in list(missing)[:_LISTED_MISSING]),
        ]
        if len(missing) > _LISTED_MISSING:
            lines.append("  ...")
        layouts = (_LAYOUTS.get(source.format, "").format(path=source.path) for source in missing.values())
        lines += [f"{layout}." for layout in dict.fromkeys(layouts) if layout]
        lines.append(
            "`--config data=DIR` moves the data folder. The studies demo, tatoeba and ted need only open data."
        )
        raise UserError("\n".join(lines))

    def _missing(self) -> dict[Path, Source]:
        made = set(self.synthetic_files)
        return {path: source for path, source in self.sources().items() if path not in made and not path.exists()}

    def _corpus_files(self, pairs: list[str], splits: list[str]) -> list[Path]:
        files: list[Path] = []
        if not self.study.corpus:
            return files
        for pair in pairs:
            first, second = sorted(pair.split("-"))
            files += (path for split in splits for path in corpus_files(self.study.corpus, first, second, split))
        return list(dict.fromkeys(files))


def _require_rules(key: str, codes: set[str]) -> None:
    if unknown := sorted(codes - set(known_languages())):
        raise UserError(
            f"{key}: needs the miner's rules for {unknown[0]}; there are only {', '.join(known_languages())}"
        )
