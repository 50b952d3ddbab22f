rule label_speakers:
    """Label the sentences that show their speaker's gender, and set some pairs aside for choosing λ."""
    input:
        reader_if(STUDY.uses_reader),
        pairs=expand(f"{WORK}/pairs/{{pair}}", pair=INPUTS.labelled_pairs()),
        tests=TESTS,
    output:
        folder=directory(f"{WORK}/speakers"),
    log:
        f"{LOGS}/label_speakers.log",
    conda:
        ENVIRONMENT
    threads: shared_threads("label_speakers")
    params:
        job=job(
            "label_speakers",
            "uses_reader",
            text_pairs=INPUTS.text_pairs(),
            guided=STUDY.guided_directions,
            fudged=STUDY.fudge.directions if STUDY.runs_fudge else [],
            validation_sentences=STUDY.guidance.validation_sentences,
        ),
        files=files,
    shell:
        RUN_JOB


rule guide:
    """Train the discriminator that reads a source's gender and steers all of a bridge's models."""
    input:
        rules.open_store.output,
        labels=rules.label_speakers.output.folder,
        data=rules.encode.output.folder,
    output:
        result=f"{WORK}/guides/{{bridge}}/{{seed}}/discriminator.safetensors",
    log:
        f"{LOGS}/guide/{{bridge}}/{{seed}}.log",
    conda:
        ENVIRONMENT
    threads: shared_threads("train", lineage)
    resources:
        gpu=gpus("shared"),
    params:
        job=job(
            "discriminator",
            recipe=STUDY.guidance.discriminator,
            purpose="guidance",
            gpu="shared",
            recipes=["discriminator"],
            runs=runs_in("guides/{bridge}/{seed}"),
        ),
        files=files,
    shell:
        RUN_JOB
