rule measure:
    """Count, for each translation that one job wrote, what every score is made of."""
    input:
        unpack(
            lambda wildcards: (
                if_guided(labels=rules.label_speakers.output.folder) if wildcards.unit in PLAN.grid else {}
            )
        ),
        reader_if(any(source.format == "winomt" for source in STUDY.test_sets)),
        translations=f"{OUT}/translations/{{unit}}",
        tests=tests_of,
    output:
        result=f"{WORK}/counts/{{unit}}.npz",
    log:
        f"{LOGS}/measure/{{unit}}.log",
    conda:
        ENVIRONMENT
    params:
        job=job(
            "measure",
            "uses_reader",
            "languages",
            written=written_by("{unit}"),
            directions=lambda wildcards: STUDY.fudge.directions if wildcards.unit in PLAN.fudge else STUDY.directions,
        ),
        files=files,
    shell:
        RUN_JOB


rule score:
    """Turn the counts into scores with intervals, and test the research questions."""
    input:
        counts=expand(rules.measure.output.result, unit=PLAN.scored),
        tests=TESTS,
    output:
        scores=f"{OUT}/scores.csv",
        comparisons=f"{OUT}/comparisons.csv",
    log:
        f"{LOGS}/score.log",
    conda:
        ENVIRONMENT
    params:
        job=job("score", "bootstrap", "directions", written=list(PLAN.scored.values())),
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
        gpu=gpus(TRANSLATOR_GPU),
    params:
        job=job(
            "probe", gpu=TRANSLATOR_GPU, probes=STUDY.probes.model_copy(update={"languages": STUDY.probed_languages})
        ),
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
        job=job("score_probes", "bootstrap", cells=CELLS),
        files=files,
    shell:
        RUN_JOB
