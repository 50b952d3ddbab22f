FUDGE = f"{WORK}/fudge"
SYSTEMS = ["standard", "tagged"]


include: "fudge_pretrained.smk" if STUDY.fudge.pretrained else "fudge_own.smk"


rule fudge_discriminator:
    """Train the paper's discriminator on G's frozen embeddings."""
    input:
        rules.open_store.output,
        labels=FUDGE_LABELS,
        translator=f"{FUDGE}/models/standard",
    output:
        result=f"{FUDGE}/discriminator/discriminator.safetensors",
    log:
        f"{LOGS}/fudge_discriminator.log",
    conda:
        ENVIRONMENT
    resources:
        gpu=1,
    params:
        job=job(
            "discriminator",
            recipe=STUDY.fudge.discriminator,
            seed=STUDY.seeds[0],
            purpose="fudge",
            recipes=["discriminator"],
            runs=runs_in("fudge/discriminator"),
        ),
        files=files,
    shell:
        RUN_JOB


rule sweep:
    """Translate the first test set with one system at each λ."""
    input:
        translator=f"{FUDGE}/models/{{system}}",
        discriminator=rules.fudge_discriminator.output.result,
        test=TESTS[0],
    output:
        folder=directory(f"{OUT}/translations/fudge/{{system}}"),
    log:
        f"{LOGS}/sweep/{{system}}.log",
    conda:
        ENVIRONMENT
    threads: shared_threads(len(SYSTEMS))
    resources:
        gpu=1,
    params:
        job=job("sweep", "decoding", directions=STUDY.fudge.directions, weights=STUDY.fudge.weights),
        files=files,
    shell:
        RUN_JOB


rule score_fudge:
    """Score the sweep."""
    input:
        translations=expand(rules.sweep.output.folder, system=SYSTEMS),
        test=TESTS[0],
        labels=FUDGE_LABELS,
        text=FUDGE_TEXT,
    output:
        scores=f"{OUT}/fudge.csv",
        examples=f"{OUT}/fudge_examples.csv",
        sizes=f"{OUT}/fudge_data.csv",
    log:
        f"{LOGS}/score_fudge.log",
    conda:
        ENVIRONMENT
    params:
        job=job("score_fudge", "bootstrap", directions=STUDY.fudge.directions, weights=STUDY.fudge.weights),
        files=files,
    shell:
        RUN_JOB
