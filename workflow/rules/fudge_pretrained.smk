PRETRAINED = STUDY.fudge.pretrained


rule europarl:
    """Read Europarl with its speakers' genders, and split it."""
    input:
        INPUTS.pair_files(STUDY.fudge.directions[0]),
        tests=TESTS,
    output:
        folder=directory(f"{FUDGE}/europarl"),
    log:
        f"{LOGS}/europarl.log",
    conda:
        ENVIRONMENT
    params:
        job=job("europarl", "corpus", "filters", "splits", direction=STUDY.fudge.directions[0]),
        files=files,
    shell:
        RUN_JOB


rule parlamint:
    """Filter, deduplicate, split and balance ParlaMint's sentences for the discriminator."""
    input:
        INPUTS.speech_files(),
        tests=TESTS,
    output:
        folder=directory(f"{FUDGE}/parlamint"),
    log:
        f"{LOGS}/parlamint.log",
    conda:
        ENVIRONMENT
    params:
        job=job("parlamint", speeches=PRETRAINED.speeches, direction=STUDY.fudge.directions[0]),
        files=files,
    shell:
        RUN_JOB


rule trim:
    """Cut the pretrained model's vocabulary to the pieces that the text needs."""
    input:
        PRETRAINED.model if os.path.isdir(PRETRAINED.model) else f"{WORK}/fetched/fudge.json",
        text=rules.europarl.output.folder,
    output:
        folder=directory(f"{FUDGE}/trimmed"),
    log:
        f"{LOGS}/trim.log",
    conda:
        ENVIRONMENT
    params:
        job=job("trim", name=PRETRAINED.model, pieces=PRETRAINED.pieces),
        files=files,
    shell:
        RUN_JOB


rule fine_tune:
    """Make G or the tagged G_t out of the trimmed model."""
    input:
        rules.open_store.output,
        trimmed=rules.trim.output.folder,
        text=rules.europarl.output.folder,
    output:
        folder=directory(f"{FUDGE}/models/{{system}}"),
    log:
        f"{LOGS}/fine_tune/{{system}}.log",
    conda:
        ENVIRONMENT
    threads: shared_threads("fine_tune")
    resources:
        gpu=1,
    params:
        job=job(
            "fine_tune",
            seed=STUDY.seeds[0],
            recipe=PRETRAINED.training,
            gpu="own",
            recipes=["fine-tuning"],
            runs=runs_in("fudge/{system}"),
        ),
        files=files,
    shell:
        RUN_JOB


FUDGE_TEXT, FUDGE_LABELS = rules.europarl.output.folder, rules.parlamint.output.folder
FUDGE_PAIRS = []
