# The libraries that genderbridge runs on. The versions are those of constraints.txt.
name: genderbridge
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - babel==2.19.0
      - click==8.5.1
      - filelock==4.7.0
      - Jinja2==3.1.6
      - langcodes==3.5.2
      - matplotlib==3.11.2
      - numpy==2.4.6
      - pandas==3.1.2
      - pooch==1.9.0
      - protobuf==7.37.1
      - PuLP==3.3.2
      - py3langid==0.4.0
      - pydantic==2.14.4
      - PyYAML==6.0.5
      - regex==2026.12.32
      - sacrebleu==2.6.0
      - sacremoses==0.2.0
      - safetensors==0.8.0
      - scipy==1.17.1
      - sentencepiece==0.2.3
      - snakemake==9.27.2
      - snakemake-executor-plugin-slurm==2.8.0
      - subword-nmt==0.3.8
      - tabulate==0.10.0
      - tenacity==9.2.1
      - torch==2.13.0
      - tqdm==4.70.2
      - transformers==5.27.1
