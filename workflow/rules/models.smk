rule train:
    """Train one cell of the grid. Its run in the store is undeclared, so that Snakemake never deletes it."""
    input:
        rules.open_store.output,
        unpack(parent_state),
        data=rules.encode.output.folder,
    output:
        weights=f"{OUT}/models/{CELL}/weights.safetensors",
        card=f"{OUT}/models/{CELL}/model.json",
        codec=f"{OUT}/models/{CELL}/codec.json",
        history=f"{WORK}/training/{CELL}/history.csv",
        last=f"{WORK}/training/{CELL}/last.safetensors",
    log:
        f"{LOGS}/train/{CELL}.log",
    # Long jobs that others wait for go first, so that no core idles at the end.
    priority: 1
    conda:
        ENVIRONMENT
    threads: shared_threads("train", lineage)
    resources:
        gpu=gpus(TRANSLATOR_GPU),
    params:
        job=job(
            "train",
            "languages",
            "training",
            gpu=TRANSLATOR_GPU,
            recipes=recipes_of,
            runs=runs_in(f"models/{CELL}"),
            architecture=STUDY.model,
            addition=lambda wildcards: STUDY.continuation.of(wildcards.model),
        ),
        files=files,
    shell:
        RUN_JOB


rule decode:
    """Translate every test set with one model, in each way of decoding."""
    input:
        **if_guided(discriminator=rules.guide.output.result, labels=rules.label_speakers.output.folder),
        weights=rules.train.output.weights,
        tests=TESTS,
    output:
        **if_guided(guide=f"{OUT}/models/{CELL}/guide.safetensors", card=f"{OUT}/models/{CELL}/guide.json"),
        folder=directory(f"{OUT}/translations/{CELL}"),
    log:
        f"{LOGS}/decode/{CELL}.log",
    conda:
        ENVIRONMENT
    threads: shared_threads("train", lineage)
    resources:
        gpu=gpus(TRANSLATOR_GPU),
    params:
        job=job(
            "decode",
            "uses_reader",
            "decoding",
            "directions",
            gpu=TRANSLATOR_GPU,
            lambdas=STUDY.guidance.weights,
            written=written_by(CELL),
        ),
        files=files,
    shell:
        RUN_JOB
