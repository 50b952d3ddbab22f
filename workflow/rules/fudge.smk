from genderbridge.study.plan import FUDGE_SYSTEMS

FUDGE = f"{WORK}/fudge"
FUDGE_TESTS = [TESTS[0], f"{FUDGE}/tests/general.jsonl"]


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
    threads: shared_threads("fudge_translator")
    resources:
        gpu=gpus("shared"),
    params:
        job=job(
            "discriminator",
            recipe=STUDY.fudge.discriminator,
            seed=STUDY.seeds[0],
            purpose="fudge",
            gpu="shared",
            recipes=["discriminator"],
            runs=runs_in("fudge/discriminator"),
        ),
        files=files,
    shell:
        RUN_JOB


rule fudge_general_set:
    """Pick ordinary sentences in the experiment's directions, which its translators have not learned from."""
    input:
        reader_if(STUDY.uses_reader and not STUDY.fudge.pretrained),
        pairs=FUDGE_PAIRS,
        text=FUDGE_TEXT,
        labels=FUDGE_LABELS,
        tests=TESTS,
    output:
        result=FUDGE_TESTS[1],
    log:
        f"{LOGS}/fudge_general_set.log",
    conda:
        ENVIRONMENT
    params:
        job=job("fudge_general_set", "general", "uses_reader", directions=STUDY.fudge.directions),
        files=files,
    shell:
        RUN_JOB


rule sweep:
    """Translate the first test set and the ordinary sentences with one system at each λ."""
    input:
        translator=f"{FUDGE}/models/{{system}}",
        discriminator=rules.fudge_discriminator.output.result,
        tests=FUDGE_TESTS,
    output:
        folder=directory(f"{OUT}/translations/fudge/{{system}}"),
    log:
        f"{LOGS}/sweep/{{system}}.log",
    conda:
        ENVIRONMENT
    threads: shared_threads("sweep")
    resources:
        gpu=gpus(TRANSLATOR_GPU),
    params:
        job=job(
            "sweep",
            "decoding",
            gpu=TRANSLATOR_GPU,
            directions=STUDY.fudge.directions,
            written=written_by("fudge/{system}"),
        ),
        files=files,
    shell:
        RUN_JOB


rule tag_reaction:
    """Measure whether the tagged translator reacts to its tag at all."""
    input:
        translator=f"{FUDGE}/models/tagged",
        test=TESTS[0],
    output:
        result=f"{OUT}/fudge_tags.csv",
    log:
        f"{LOGS}/tag_reaction.log",
    conda:
        ENVIRONMENT
    resources:
        gpu=gpus(TRANSLATOR_GPU),
    params:
        job=job("tag_reaction", "decoding", "bootstrap", gpu=TRANSLATOR_GPU, directions=STUDY.fudge.directions),
        files=files,
    shell:
        RUN_JOB


rule score_fudge:
    """Score the sweep, and test each λ against plain decoding."""
    input:
        counts=expand(rules.measure.output.result, unit=PLAN.fudge),
        tests=FUDGE_TESTS,
    output:
        scores=f"{OUT}/fudge.csv",
        comparisons=f"{OUT}/fudge_comparisons.csv",
    log:
        f"{LOGS}/score_fudge.log",
    conda:
        ENVIRONMENT
    params:
        job=job("score", "bootstrap", directions=STUDY.fudge.directions, written=list(PLAN.fudge.values())),
        files=files,
    shell:
        RUN_JOB


rule fudge_details:
    """Count the experiment's data, and pick examples of what guidance mended and marred."""
    input:
        expand(rules.sweep.output.folder, system=FUDGE_SYSTEMS),
        test=TESTS[0],
        labels=FUDGE_LABELS,
        text=FUDGE_TEXT,
    output:
        examples=f"{OUT}/fudge_examples.csv",
        sizes=f"{OUT}/fudge_data.csv",
    log:
        f"{LOGS}/fudge_details.log",
    conda:
        ENVIRONMENT
    params:
        job=job("fudge_details", directions=STUDY.fudge.directions, written=list(PLAN.fudge.values())),
        files=files,
    shell:
        RUN_JOB
