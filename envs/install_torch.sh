#!/bin/sh
# Installs, for the Python in $1, the build of torch that this machine can use. TORCH=cpu|cu126|default overrides it.
set -eu
python=$1
torch=$(grep '^torch==' "$(dirname "$0")/constraints.txt")

usable_build() {
  if [ "$(uname)" != Linux ]; then
    echo default
  elif card=$(nvidia-smi --query-gpu=driver_version,compute_cap --format=csv,noheader 2>/dev/null); then
    # The default build is for CUDA 13, which needs driver 580 and has no kernels for V100 or older.
    echo "$card" | awk -F, 'NR == 1 { print ($1 + 0 >= 580 && $2 + 0 >= 7.5) ? "default" : $1 + 0 >= 525 ? "cu126" : "cpu" }'
  elif [ -e "${SLURM_CONF:-/etc/slurm/slurm.conf}" ] && timeout 10 sinfo -h -o %G 2>/dev/null | grep -q gpu; then
    echo default # a login node, whose cluster has GPUs
  else
    echo cpu
  fi
}

if [ -z "${TORCH:-}" ] && "$python" -m pip show --quiet torch 2>/dev/null; then
  exit 0
fi
build=${TORCH:-$(usable_build)}
if [ "$build" != default ]; then
  echo "Downloading torch's $build build."
  # pip's own index may have it. Else uv knows where PyTorch keeps its builds.
  "$python" -m pip install --no-deps "$torch+$build" 2>/dev/null && exit 0
  "$python" -m pip install --quiet uv &&
    "$python" -m uv pip install --python "$python" --reinstall --no-deps --torch-backend "$build" "$torch" && exit 0
  echo "That build could not be fetched." >&2
fi
echo "Downloading torch's default build. On Linux it comes with CUDA, which is about 3 GB."
"$python" -m pip install --no-deps --force-reinstall "$torch"
