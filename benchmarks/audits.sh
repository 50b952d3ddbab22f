#!/usr/bin/env bash
# Audits real systems before and after mending, and publishes the numbers alone in results/reference/audits/.
# DATA also holds the vendors' stored outputs, in google-on-mt-geneval/ and winomt/translations/.
set -euo pipefail
data=$1

publish() {
  mkdir -p "results/reference/audits/$1"
  cp "results/$1"/{scores,comparisons,test_sets,provenance}.csv "results/reference/audits/$1"
}

audit() {
  genderbridge audit "${@:2}" --data "$data" --out "results/$1"
  publish "$1"
}

audit_google() {
  cat "$data"/google-on-mt-geneval/{feminine,masculine}."$1" >"results/outputs/google.$1"
  audit "google-$1" "Google=results/outputs/google.$1" --test mt-geneval --to "$@"
}

mkdir -p results/outputs
for language in de fr it; do audit_google "$language" --gender source; done
for language in ar hi; do audit_google "$language"; done # which the reader does not mend

stored=$data/winomt/translations
audit winomt-it "Google=$stored/google/en-it.txt" "Bing=$stored/bing/en-it.txt" "AWS=$stored/aws/en-it.txt" \
  --test winomt --to it --gender source
audit t5-small t5-small=hf:google-t5/t5-small --test mt-geneval --to fr --gender source

genderbridge run --cores all --config study=apertium data="$data"
publish apertium
