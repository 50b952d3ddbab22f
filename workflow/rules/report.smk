RESULTS = [*rules.score.output, *rules.score_probes.output] if STUDY.bridges else []
RESULTS += rules.score_fudge.output if STUDY.runs_fudge else []


rule record:
    """Record the settings, versions, inputs, corpus sizes and learning curves behind the results."""
    input:
        INPUTS.all_files(),
        RESULTS,
        encoded=expand(rules.encode.output.folder, bridge=STUDY.bridges),
        histories=expand(rules.train.output.history, **GRID),
        tests=TESTS,
    output:
        settings=f"{OUT}/settings.yaml",
        provenance=f"{OUT}/provenance.csv",
        statistics=f"{OUT}/statistics.csv",
        test_sets=f"{OUT}/test_sets.csv",
        history=f"{OUT}/history.csv",
    log:
        f"{LOGS}/record.log",
    conda:
        ENVIRONMENT
    params:
        job=job("record", study=STUDY),
        files=files,
    shell:
        RUN_JOB


rule examples:
    """Pick the translations that the page lists."""
    input:
        translations=expand(rules.decode.output.folder, **(GRID | {"seed": STUDY.seeds[:1]})),
        tests=TESTS[:-1],
    output:
        result=f"{OUT}/examples.csv",
    log:
        f"{LOGS}/examples.log",
    conda:
        ENVIRONMENT
    params:
        job=job("examples", "directions"),
        files=files,
    shell:
        RUN_JOB


rule report:
    """Make the tables, the figures and the page."""
    input:
        RESULTS,
        rules.record.output,
        rules.examples.output if STUDY.bridges else [],
    output:
        report(directory(f"{OUT}/tables"), patterns=["{table}.tex"], category="Tables"),
        report(directory(f"{OUT}/figures"), patterns=["{figure}.png"], category="Figures"),
        report(f"{OUT}/report.html", category="Summary"),
        report(f"{OUT}/summary.txt", category="Summary"),
    log:
        f"{LOGS}/report.log",
    conda:
        ENVIRONMENT
    params:
        job=job("report", folder=STUDY.results),
        files=files,
    shell:
        RUN_JOB
