# snakemake --profile SITE --workflow-profile slurm --config study=thesis
#
# Partition and account are the site profile's. That is why there is no `default-resources` here: it would
# replace the site's whole block. The sizes suit the thesis.
executor: slurm
jobs: 40
# A job that is pre-empted, cancelled or out of time goes back to the queue, and resumes from its saved state.
retries: 5
rerun-incomplete: true
nolock: true
keep-going: true
latency-wait: 60

set-threads:
  encode: 8
  train: 4
  decode: 4
  fine_tune: 4
  fudge_translator: 4
  sweep: 4
  translate: 4

# Each rule that runs a network asks for `gpu=1` itself. Times are in minutes.
set-resources:
  synthesise: &light {mem_mb: 4000, runtime: 30}
  gender_set: *light
  measure: *light
  score: *light
  primary: *light
  score_probes: *light
  score_fudge: *light
  fudge_details: *light
  record: *light
  examples: *light
  report: *light

  mine: &text {mem_mb: 8000, runtime: 120}
  general_set: *text
  fudge_general_set: *text
  filter_pair: *text
  count_pairs: *text
  split: *text
  encode: *text
  label_speakers: *text
  tag_text: *text
  europarl: *text
  parlamint: *text
  trim: *text

  decode: &inference {mem_mb: 12000, runtime: 120}
  probe: *inference
  sweep: *inference
  tag_reaction: *inference
  translate: *inference

  train: &training {mem_mb: 16000, runtime: 720}
  guide: *training
  fine_tune: *training
  fudge_translator: *training
  fudge_discriminator: *training
