rule fetch_model:
    """Download Hugging Face models where Snakemake runs, since a cluster's nodes may have no internet."""
    output:
        result=f"{WORK}/fetched/{{user}}.json",
    log:
        f"{LOGS}/fetch_model/{{user}}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        job=job("fetch_model", names=hub_models),
        files=files,
    shell:
        RUN_JOB


# A server is asked from where Snakemake runs, which has the key and the way out.
for rule_name, is_local in {"translate": False, "ask_server": True}.items():

    rule:
        name:
            rule_name
        input:
            system_inputs,
            tests=TESTS,
        output:
            folder=directory(f"{OUT}/translations/{{outside}}"),
            description=f"{WORK}/described/{{outside}}.json",
        log:
            f"{LOGS}/translate/{{outside}}.log",
        wildcard_constraints:
            outside=one_of(unit for unit, (_, spec) in PLAN.systems.items() if spec.has("chat") == is_local),
        localrule: is_local
        conda:
            ENVIRONMENT
        threads: 1 if is_local else shared_threads("translate")
        resources:
            gpu=lambda wildcards: int(bool(system_gpu(wildcards))),
        params:
            job=job(
                "translate",
                "directions",
                entry=lambda wildcards: PLAN.systems[wildcards.outside].settings,
                gpu=system_gpu,
                answers=f"{OUT}/answers",
            ),
            files=files,
        shell:
            RUN_JOB
