rule fetch_reader:
    """Download the gender reader's encoder where Snakemake runs, since a cluster's nodes may have no internet."""
    output:
        result=f"{WORK}/fetched/reader.json",
    log:
        f"{LOGS}/fetch_reader.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=job("fetch_reader", encoder=STUDY.reader_training and STUDY.reader_training.encoder),
        files=files,
    shell:
        RUN_JOB


rule train_reader:
    """Train the gender reader's adapter. Its state is undeclared, so that Snakemake never deletes it."""
    input:
        INPUTS.all_files(),
        rules.fetch_reader.output,
    output:
        adapter=f"{OUT}/adapter.safetensors",
    log:
        f"{LOGS}/train_reader.log",
    conda:
        ENVIRONMENT
    threads: shared_threads("train_reader")
    resources:
        gpu=gpus("own"),
    params:
        job=job("train_reader", "reader_training", "data", seed=STUDY.seeds[0], states=f"{WORK}/reader", gpu="own"),
        files=files,
    shell:
        RUN_JOB


rule assess_reader:
    """Score the adapter, and the swapping of endings by rule, on sentences that neither has learnt from."""
    input:
        adapter=rules.train_reader.output.adapter,
    output:
        scores=f"{OUT}/reader.csv",
        summary=f"{OUT}/reader.txt",
    log:
        f"{LOGS}/assess_reader.log",
    conda:
        ENVIRONMENT
    threads: shared_threads("assess_reader")
    resources:
        gpu=gpus("own"),
    params:
        job=job("assess_reader", "reader_training", "data", gpu="own"),
        files=files,
    shell:
        RUN_JOB
