RESULTS = [*rules.score.output] if PLAN.scored else []
RESULTS += rules.score_probes.output if PLAN.grid else []
RESULTS += [*rules.score_fudge.output, *rules.fudge_details.output, *rules.tag_reaction.output] if PLAN.fudge else []
SHOWN = {unit: own for unit, own in PLAN.scored.items() if own[0].seed in ("", str(STUDY.seeds[0]))}


rule primary:
    """Answer each question of the analysis plan by one test, pooled over models and for each seed alone."""
    input:
        **({"general": FUDGE_TESTS[1], "tag_reaction": rules.tag_reaction.output.result} if PLAN.fudge else {}),
        grid_counts=expand(rules.measure.output.result, unit=PLAN.grid),
        sweep_counts=expand(rules.measure.output.result, unit=PLAN.fudge),
        test=TESTS[0],
    output:
        result=f"{OUT}/primary.csv",
    log:
        f"{LOGS}/primary.log",
    conda:
        ENVIRONMENT
    params:
        job=job(
            "primary",
            "bootstrap",
            "directions",
            sweep_directions=STUDY.fudge.directions,
            grid=list(PLAN.grid.values()),
            sweep=list(PLAN.fudge.values()),
        ),
        files=files,
    shell:
        RUN_JOB


RESULTS += rules.primary.output if PLAN.grid or PLAN.fudge else []


rule record:
    """Record the settings, versions, inputs, corpus sizes and learning curves behind the results."""
    input:
        INPUTS.all_files(),
        RESULTS,
        encoded=expand(rules.encode.output.folder, bridge=STUDY.bridges),
        histories=expand(rules.train.output.history, **GRID),
        descriptions=expand(f"{WORK}/described/{{unit}}.json", unit=PLAN.outside),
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
        job=job("record", study=STUDY, cells=CELLS),
        files=files,
    shell:
        RUN_JOB


rule examples:
    """Pick the translations that the page lists."""
    input:
        expand(f"{OUT}/translations/{{unit}}", unit=SHOWN),
        tests=TESTS[:-1],
    output:
        result=f"{OUT}/examples.csv",
    log:
        f"{LOGS}/examples.log",
    conda:
        ENVIRONMENT
    params:
        job=job("examples", "directions", written=[own for setups in SHOWN.values() for own in setups]),
        files=files,
    shell:
        RUN_JOB


rule report:
    """Make the tables, the figures and the page."""
    input:
        RESULTS,
        rules.record.output,
        rules.examples.output if PLAN.scored else [],
    output:
        report(directory(f"{OUT}/tables"), patterns=["{table}.tex"], category="Tables"),
        report(directory(f"{OUT}/figures"), patterns=["{figure}.png"], category="Figures"),
        report(f"{OUT}/report.html", category="Summary"),
        report(f"{OUT}/summary.txt", category="Summary"),
        f"{OUT}/tables_and_figures.tex",
    log:
        f"{LOGS}/report.log",
    conda:
        ENVIRONMENT
    params:
        job=job("report", folder=STUDY.results),
        files=files,
    shell:
        RUN_JOB
