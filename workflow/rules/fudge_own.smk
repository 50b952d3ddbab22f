rule fudge_translator:
    """Make G or the tagged G_t out of B through English."""
    input:
        rules.open_store.output,
        weights=f"{OUT}/models/en/B/{STUDY.seeds[0]}/weights.safetensors",
        parent=f"{WORK}/training/en/B/{STUDY.seeds[0]}/last.safetensors",
        text=f"{WORK}/text/en",
        labels=rules.label_speakers.output.folder,
    output:
        folder=directory(f"{FUDGE}/models/{{system}}"),
    log:
        f"{LOGS}/fudge_translator/{{system}}.log",
    conda:
        ENVIRONMENT
    threads: shared_threads("fudge_translator")
    resources:
        gpu=gpus(TRANSLATOR_GPU),
    params:
        job=job(
            "fudge_translator",
            "subwords",
            "uses_reader",
            seed=STUDY.seeds[0],
            directions=STUDY.fudge.directions,
            training=STUDY.training.model_copy(update={"epochs": STUDY.fudge.epochs}),
            gpu=TRANSLATOR_GPU,
            recipes=["from English"],
            runs=runs_in("fudge/{system}"),
        ),
        files=files,
    shell:
        RUN_JOB


FUDGE_TEXT, FUDGE_LABELS = f"{WORK}/text/en", rules.label_speakers.output.folder
FUDGE_PAIRS = [f"{WORK}/pairs/{pair_name(*direction.split('-'))}" for direction in STUDY.fudge.directions]
