rule measure:
    """Count, for each of a model's translations, what every score is made of."""
    input:
        **if_guided(labels=rules.label_speakers.output.folder),
        translations=rules.decode.output.folder,
        tests=TESTS,
    output:
        result=f"{WORK}/counts/{CELL}.npz",
    log:
        f"{LOGS}/measure/{CELL}.log",
    conda:
        ENVIRONMENT
    params:
        job=job("measure", "languages", "directions"),
        files=files,
    shell:
        RUN_JOB


rule score:
    """Turn the counts into scores with intervals, and test the research questions."""
    input:
        counts=expand(rules.measure.output.result, **GRID),
        tests=TESTS,
    output:
        scores=f"{OUT}/scores.csv",
        comparisons=f"{OUT}/comparisons.csv",
    log:
        f"{LOGS}/score.log",
    conda:
        ENVIRONMENT
    params:
        job=job("score", "bootstrap", "directions"),
        files=files,
    shell:
        RUN_JOB


rule probe:
    """Train linear gender probes, and their controls, on one model's encoder states."""
    input:
        weights=rules.train.output.weights,
        test=TESTS[0],
    output:
        result=f"{WORK}/probes/{CELL}.npz",
    log:
        f"{LOGS}/probe/{CELL}.log",
    conda:
        ENVIRONMENT
    resources:
        gpu=1,
    params:
        job=job("probe", probes=STUDY.probes.model_copy(update={"languages": STUDY.probed_languages})),
        files=files,
    shell:
        RUN_JOB


rule score_probes:
    """Turn the probes' hits into accuracies with intervals."""
    input:
        hits=expand(rules.probe.output.result, **GRID),
    output:
        result=f"{OUT}/probes.csv",
    log:
        f"{LOGS}/score_probes.log",
    conda:
        ENVIRONMENT
    params:
        job=job("score_probes", "bootstrap"),
        files=files,
    shell:
        RUN_JOB
