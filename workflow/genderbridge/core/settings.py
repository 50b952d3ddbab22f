"""Every setting of a study. The defaults are the thesis's values."""

import re
from datetime import date
from pathlib import Path
from typing import Annotated, Literal, Self, get_origin

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationInfo,
    field_validator,
    model_validator,
)

from genderbridge.core.variants import Variant, addition_of

# YAML reads Norwegian's code, `no`, as false.
Language = Annotated[str, Field(pattern="^[a-z]{2,3}$"), BeforeValidator(lambda v: "no" if v is False else v)]
Direction = Annotated[str, Field(pattern="^[a-z]{2,3}-[a-z]{2,3}$")]
Share = Annotated[float, Field(ge=0, lt=1)]
Precision = Literal["auto", "fp32", "bf16"]

MAX_SUBWORDS = 1024


class Section(BaseModel):
    """A group of settings. docs/settings.md describes each one."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @field_validator("*", mode="before")
    @classmethod
    def _as_meant(cls, value: object, info: ValidationInfo) -> object:
        """YAML reads `name=2024` as a number, and `seeds=3` or `bridges=en,es` as no list."""
        kind = cls.model_fields[str(info.field_name)].annotation
        if kind is str and isinstance(value, int | float | date) and not isinstance(value, bool):
            return str(value)
        if get_origin(kind) is list and isinstance(value, str | int | float | dict):
            return re.split(", ?", value) if isinstance(value, str) and re.fullmatch(r"[\w+, -]+", value) else [value]
        return value


class Source(Section):
    """Files on disk. With a `url`, a missing `path/x` is fetched from `url/x`."""

    format: str
    path: str
    url: str | None = None
    licence: str = "not stated"


class Corpus(Source):
    format: Literal["opus", "plain", "must-c", "europarl"]


class Speeches(Source):
    format: Literal["parlamint"] = "parlamint"
    filter: Literal["adjective_or_participle", "agreeing_participle", "none"] = "adjective_or_participle"
    per_gender: PositiveInt = 45_800


class GenderSet(Source):
    name: Annotated[str, Field(pattern=r"^\w[\w.-]*$")]
    format: Literal["must-she", "mt-geneval", "mt-geneval-test", "mt-geneval-context", "gate", "winomt", "mined", "tsv"]
    max_words: PositiveInt | None = None


class GeneralSet(Section):
    directions: list[Direction] = []
    size: PositiveInt = 1000


class Filters(Section):
    max_words: PositiveInt = 250
    max_ratio: Annotated[float, Field(ge=1)] = 9
    drop_repeats: bool = True


class Splits(Section):
    validation_pairs: PositiveInt = 500
    max_pairs: dict[Language, PositiveInt] = {}
    match_bridges: list[Language] = []  # not trained, but no bridge gets more of a capped language than they could


class Subwords(Section):
    merges: PositiveInt = 20_000
    vocabulary_threshold: PositiveInt = 50
    max_length: Annotated[int, Field(gt=0, lt=MAX_SUBWORDS)] = 255


class Architecture(Section):
    encoder_layers: PositiveInt = 5
    decoder_layers: PositiveInt = 5
    width: Annotated[int, Field(gt=0, multiple_of=2)] = 512
    feed_forward: PositiveInt = 2048
    heads: PositiveInt = 8
    dropout: Share = 0.2
    word_dropout: Share = 0.1

    @model_validator(mode="after")
    def _heads_divide_width(self) -> Self:
        if self.width % self.heads:
            raise ValueError(f"heads ({self.heads}) must divide width ({self.width})")
        return self


class Schedule(Section):
    """What the training loop needs to know, whatever it trains."""

    epochs: PositiveInt = 64
    patience: PositiveInt = 10
    checkpoints_per_epoch: PositiveInt = 1
    average_best: PositiveInt = 5


class Training(Schedule):
    update_tokens: PositiveInt = 24_568
    batch_tokens: PositiveInt = 8192
    learning_rate: PositiveFloat | None = None
    warmup: PositiveInt = 8000
    cooldown: Annotated[float, Field(ge=0, le=1)] = 0
    label_smoothing: Share = 0.1
    align_embeddings: bool = False
    compile: bool = False
    precision: Precision = "auto"

    def stamped(self) -> dict[str, object]:
        """What names a training in the store. Under `auto`, any machine may carry it on."""
        return self.model_dump(exclude={"precision"} if self.precision == "auto" else None)


class Addition(Section):
    """The part of `Continuation` that one variant depends on."""

    epochs: PositiveInt
    weight: NonNegativeFloat


class Continuation(Section):
    epochs: PositiveInt = 10
    aux_weight: NonNegativeFloat = 0.1
    adv_weight: NonNegativeFloat = 0.1

    def of(self, variant: str) -> Addition | None:
        """What the variant adds to its parent, or None for B and R."""
        weight = {"AUX": self.aux_weight, "ADV": self.adv_weight, "CONT": 0}.get(addition_of(variant))
        return None if weight is None else Addition(epochs=self.epochs, weight=weight)


class Decoding(Section):
    beam: Annotated[int, Field(ge=1, le=32)] = 4
    precision: Precision = "auto"


class DiscriminatorTraining(Schedule):
    epochs: PositiveInt = 15
    patience: PositiveInt = 15
    average_best: PositiveInt = 1
    layers: PositiveInt = 3
    width: PositiveInt = 512
    dropout: Share = 0.5
    batch_sentences: PositiveInt = 64
    learning_rate: PositiveFloat = 0.001


Lambdas = Annotated[list[NonNegativeFloat], Field(min_length=1), AfterValidator(lambda v: sorted(set(v)))]


class Guidance(Section):
    """Steering the grid's translations toward the genders that the source shows."""

    enabled: bool = False
    weights: Lambdas = [0.5, 1, 2, 4, 8]
    validation_sentences: Annotated[int, Field(ge=2)] = 200
    discriminator: DiscriminatorTraining = DiscriminatorTraining()


class FineTune(Schedule):
    epochs: PositiveInt = 10
    patience: PositiveInt = 2
    average_best: PositiveInt = 1
    max_length: Annotated[int, Field(gt=1, lt=MAX_SUBWORDS)] = 256
    batch_sentences: PositiveInt = 32
    learning_rate: PositiveFloat = 5e-5


class Pretrained(Section):
    """A Hugging Face translator for the FUDGE experiment, and the text for its discriminator."""

    model: str = "google/mt5-small"
    pieces: PositiveInt = 25_000
    training: FineTune = FineTune()
    speeches: Speeches


class Fudge(Section):
    enabled: bool = True  # else its test sentences are still held out, so the training text stays the same
    directions: list[Annotated[str, Field(pattern="^en-[a-z]{2,3}$")]] = []
    weights: Lambdas = [0, 1, 2, 3, 4, 5]
    epochs: PositiveInt = 1
    discriminator: DiscriminatorTraining = DiscriminatorTraining()
    pretrained: Pretrained | None = None


class ReaderTraining(Section):
    """Training the gender reader's adapter. The defaults made the one that is shipped."""

    encoder: str = "FacebookAI/xlm-roberta-base@e73636d4f797dec63c3081bb6ed5c7b0bb3f2089"
    layers: PositiveInt = 8
    rank: PositiveInt = 32
    dropout: Share = 0
    epochs: PositiveInt = 4
    learning_rate: PositiveFloat = 0.0015
    scored_on: Literal["development", "test"] = "test"


class Probes(Section):
    languages: list[Language] = []
    folds: Annotated[int, Field(ge=2)] = 5


class Bootstrap(Section):
    resamples: Annotated[int, Field(ge=100, le=10_000)] = 1000
    seed: NonNegativeInt = 1


class Mining(Section):
    items_per_cell: PositiveInt = 250


class Grammar(Section):
    seed: NonNegativeInt = 1
    talks: Annotated[int, Field(ge=10, le=1000)] = 76
    test_sentences: Annotated[int, Field(ge=8, le=2000)] = 160


class OutsideSystem(Section):
    """A system that the study does not train. A bare string is its `system`."""

    system: str
    name: str = ""
    via: Language | None = None
    gender: Literal["feminine", "masculine", "source"] | None = None
    beam: Annotated[int, Field(ge=1, le=32)] | None = None
    prompt: Annotated[str, Field(pattern=r"\{sentence\}")] | None = None
    timeout: PositiveFloat | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_spec(cls, value: object) -> object:
        return {"system": value} if isinstance(value, str) else value


class Study(Section):
    name: str
    data: str = "data"
    languages: list[Language] = []
    bridges: list[Language] = []
    models: list[Variant] = Field(["B", "B+AUX", "B+ADV", "R", "R+AUX", "R+ADV"], min_length=1)
    seeds: list[Annotated[int, Field(ge=0, lt=2**32)]] = Field([1], min_length=1)
    directions: list[Direction] = ["fr-it", "it-fr"]
    systems: list[OutsideSystem] = []
    corpus: Corpus | None = None
    test_sets: list[GenderSet] = []
    general: GeneralSet = GeneralSet()
    filters: Filters = Filters()
    splits: Splits = Splits()
    subwords: Subwords = Subwords()
    model: Architecture = Architecture()
    training: Training = Training()
    continuation: Continuation = Continuation()
    decoding: Decoding = Decoding()
    guidance: Guidance = Guidance()
    fudge: Fudge = Fudge()
    uses_reader: bool = True
    reader_training: ReaderTraining | None = None
    probes: Probes = Probes()
    bootstrap: Bootstrap = Bootstrap()
    mining: Mining = Mining()
    grammar: Grammar = Grammar()
    published: Literal["thesis", "fudge"] | None = None

    @model_validator(mode="after")
    def _no_repeats(self) -> Self:
        lists = {key: getattr(self, key) for key in ("languages", "bridges", "models", "seeds", "directions")}
        lists["general.directions"] = self.general.directions
        lists["fudge.directions"] = self.fudge.directions
        lists["test_sets"] = ["general", *(test_set.name for test_set in self.test_sets)]
        for key, values in lists.items():
            if repeated := [value for value in values if values.count(value) > 1]:
                raise ValueError(f"{key}: {repeated[0]} is there twice")
        return self

    @model_validator(mode="after")
    def _languages_are_trained(self) -> Self:
        if not self.trains:
            return self
        directions = {"directions": self.directions, "general.directions": self.general.directions}
        used = {key: [code for d in value for code in d.split("-")] for key, value in directions.items()}
        used |= {"bridges": self.bridges, "probes.languages": self.probes.languages}
        used["fudge.directions"] = [code for direction in self.fudge.directions for code in direction.split("-")]
        used |= {"splits.max_pairs": list(self.splits.max_pairs), "splits.match_bridges": self.splits.match_bridges}
        for key, codes in used.items():
            if unknown := [code for code in codes if code not in self.languages]:
                raise ValueError(f"{key}: {unknown[0]} is not among languages ({', '.join(self.languages)})")
        for key, value in directions.items():
            for direction in value:
                if len(set(direction.split("-")) - set(self.bridges)) < 2:
                    raise ValueError(f"{key}: {direction} needs two languages that are not in bridges")
        return self

    @model_validator(mode="after")
    def _is_one_kind_of_study(self) -> Self:
        if self.reader_training:
            if self.trains or self.systems or self.test_sets:
                raise ValueError("reader_training: is a study of its own, with no bridges, systems or test_sets")
            return self
        if not self.test_sets:
            raise ValueError("test_sets: must not be empty")
        if not self.fudge.pretrained:
            if not self.bridges and not self.systems:
                raise ValueError("bridges: must not be empty, unless the study lists `systems`")
            if not self.directions:
                raise ValueError("directions: must not be empty")
        elif (
            self.bridges or self.systems or self.directions or self.guidance.enabled or len(self.fudge.directions) != 1
        ):
            raise ValueError(
                "fudge.pretrained: needs one of fudge.directions, and no bridges, systems, directions or guidance"
            )
        if self.fudge.pretrained and not self.fudge.enabled:
            raise ValueError("fudge.enabled: a study with fudge.pretrained would have nothing else to run")
        if not self.corpus and (self.trains or self.general.directions):
            raise ValueError("corpus: is needed for training, and for general.directions")
        if self.corpus and (self.corpus.format == "europarl") != bool(self.fudge.pretrained):
            raise ValueError("corpus.format: europarl goes with fudge.pretrained, and only with it")
        return self

    @property
    def trains(self) -> bool:
        return bool(self.bridges or self.fudge.pretrained)

    @property
    def equalised_bridges(self) -> list[str]:
        """Those whose poorest sets how many pairs of a capped language each bridge gets."""
        bridges = list(dict.fromkeys(self.bridges + self.splits.match_bridges))
        return bridges if self.bridges and self.splits.max_pairs and len(bridges) > 1 else []

    @property
    def is_guided(self) -> bool:
        return self.guidance.enabled and bool(self.bridges)

    @property
    def guided_directions(self) -> list[str]:
        return self.directions if self.is_guided else []

    @property
    def runs_fudge(self) -> bool:
        """Without a pretrained model the experiment starts from B through English, so a cut grid may skip it."""
        has_translator = self.fudge.pretrained or ("en" in self.bridges and "B" in self.models)
        return bool(self.fudge.enabled and self.fudge.directions and has_translator)

    @property
    def results(self) -> Path:
        # Snakemake would read brackets as placeholders.
        return Path("results", re.sub(r"[/\\<>{}]", "_", self.name))

    @property
    def demo_folder(self) -> Path:
        return self.results / "work" / "synthetic"

    @property
    def probed_languages(self) -> list[str]:
        return self.probes.languages or sorted({direction.split("-")[1] for direction in self.directions})
