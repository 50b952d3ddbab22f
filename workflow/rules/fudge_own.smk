rule tag_text:
    """Label the speakers of the translators' text. It is slow with the reader, so it does not wait for a model."""
    input:
        reader_if(STUDY.uses_reader),
        text=f"{WORK}/text/en",
        labels=rules.label_speakers.output.folder,
    output:
        folder=directory(f"{FUDGE}/text"),
    log:
        f"{LOGS}/tag_text.log",
    conda:
        ENVIRONMENT
    threads: shared_threads("train", lineage)
    params:
        job=job("tag_text", "uses_reader", directions=STUDY.fudge.directions),
        files=files,
    shell:
        RUN_JOB


rule fudge_translator:
    """Make G or the tagged G_t out of B through English."""
    input:
        rules.open_store.output,
        weights=f"{OUT}/models/en/B/{STUDY.seeds[0]}/weights.safetensors",
        parent=f"{WORK}/training/en/B/{STUDY.seeds[0]}/last.safetensors",
        text=rules.tag_text.output.folder,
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
