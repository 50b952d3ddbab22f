TESTS = [f"{WORK}/tests/{name}.jsonl" for name in [*(source.name for source in STUDY.test_sets), "general"]]

for number, (path, url) in enumerate(INPUTS.downloads().items(), 1):

    rule:
        name:
            f"download_{number}"
        output:
            # Else Snakemake would delete the file if another study has fetched it meanwhile.
            path=update(str(path)),
        log:
            f"{LOGS}/download/{number}-{path.name}.log",
        localrule: True
        conda:
            ENVIRONMENT
        params:
            job=job("download", url=url),
            files=files,
        shell:
            RUN_JOB


rule synthesise:
    """Write the demo's synthetic corpus and test set."""
    output:
        INPUTS.synthetic_files,
    log:
        f"{LOGS}/synthesise.log",
    conda:
        ENVIRONMENT
    params:
        job=job("synthesise", "grammar", folder=STUDY.demo_folder),
        files=files,
    shell:
        RUN_JOB


rule mine:
    """Mine a gender test set from sentences that were written in both genders."""
    input:
        lambda wildcards: INPUTS.raw_files(wildcards.test_set),
    output:
        folder=directory(f"{OUT}/mined/{{test_set}}"),
    log:
        f"{LOGS}/mine/{{test_set}}.log",
    conda:
        ENVIRONMENT
    params:
        job=job(
            "mine",
            "mining",
            zips=lambda wildcards: INPUTS.gender_sets[wildcards.test_set].path,
            languages=lambda wildcards: INPUTS.mined_languages(wildcards.test_set),
        ),
        files=files,
    shell:
        RUN_JOB


rule gender_set:
    """Read a gender test set into items."""
    input:
        lambda wildcards: INPUTS.gender_set_files(wildcards.test_set),
    output:
        result=f"{WORK}/tests/{{test_set}}.jsonl",
    log:
        f"{LOGS}/gender_set/{{test_set}}.log",
    conda:
        ENVIRONMENT
    params:
        job=job(
            "gender_set",
            source=lambda wildcards: INPUTS.readable_source(wildcards.test_set),
            directions=lambda wildcards: INPUTS.item_directions(wildcards.test_set),
        ),
        files=files,
    shell:
        RUN_JOB


rule general_set:
    """Hold out the sentences that plain BLEU is measured on."""
    input:
        INPUTS.general_files(),
    output:
        result=f"{WORK}/tests/general.jsonl",
    log:
        f"{LOGS}/general_set.log",
    conda:
        ENVIRONMENT
    params:
        job=job("general_set", "corpus", "general", "filters"),
        files=files,
    shell:
        RUN_JOB


rule filter_pair:
    """Read and filter one language pair, joining it through English if the corpus needs that."""
    input:
        lambda wildcards: INPUTS.pair_files(wildcards.pair),
    output:
        folder=directory(f"{WORK}/pairs/{{pair}}"),
    log:
        f"{LOGS}/filter_pair/{{pair}}.log",
    conda:
        ENVIRONMENT
    params:
        job=job("filter_pair", "corpus", "filters"),
        files=files,
    shell:
        RUN_JOB


rule count_pairs:
    """Count what a bridge could train on, so that all bridges can get equally much."""
    input:
        pairs=lambda wildcards: expand(f"{WORK}/pairs/{{pair}}", pair=pairs_of(wildcards.bridge)),
        tests=TESTS,
    output:
        result=f"{WORK}/sizes/{{bridge}}.json",
    log:
        f"{LOGS}/count_pairs/{{bridge}}.log",
    conda:
        ENVIRONMENT
    params:
        job=job("count_pairs", "splits"),
        files=files,
    shell:
        RUN_JOB


rule split:
    """Make a bridge's training and validation text, free of each other's and the tests' sentences."""
    input:
        pairs=lambda wildcards: expand(f"{WORK}/pairs/{{pair}}", pair=pairs_of(wildcards.bridge)),
        tests=TESTS,
        sizes=expand(rules.count_pairs.output, bridge=STUDY.equalised_bridges),
    output:
        folder=directory(f"{WORK}/text/{{bridge}}"),
    log:
        f"{LOGS}/split/{{bridge}}.log",
    conda:
        ENVIRONMENT
    params:
        job=job("split", "splits"),
        files=files,
    shell:
        RUN_JOB


rule encode:
    """Learn a bridge's truecaser, BPE and vocabulary, and turn its text into ids."""
    input:
        text=rules.split.output.folder,
    output:
        folder=directory(f"{WORK}/encoded/{{bridge}}"),
    log:
        f"{LOGS}/encode/{{bridge}}.log",
    conda:
        ENVIRONMENT
    threads: shared_threads("encode")
    params:
        job=job("encode", "languages", "subwords"),
        files=files,
    shell:
        RUN_JOB


rule open_store:
    """Make the folder that keeps every training, whatever becomes of work/."""
    output:
        update(f"{TRAININGS}/{FORMAT_FILE}"),
    log:
        f"{LOGS}/open_store.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=job("open_store", results=STUDY.results),
        files=files,
    shell:
        RUN_JOB
