from snakemake.utils import min_version

min_version("9.27")


include: "workflow/rules/start.smk"
include: "workflow/rules/common.smk"
include: "workflow/rules/corpus.smk"
include: "workflow/rules/reader.smk"
include: "workflow/rules/guidance.smk"
include: "workflow/rules/models.smk"
include: "workflow/rules/systems.smk"
include: "workflow/rules/evaluation.smk"
include: "workflow/rules/fudge.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        rules.assess_reader.output if STUDY.reader_training else rules.report.output,


onstart:
    hold_results()


onsuccess:
    print_summary()


onerror:
    print_causes()
