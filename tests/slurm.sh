#!/usr/bin/env bash
# Runs a command beside a one-node Slurm on loopback, then stops it. Needs root, slurm-wlm and munge.
set -euo pipefail

# Snakemake's plugin drops SLURM_CONF, so the settings have to be in the system's own place.
if [ -e /etc/slurm/slurm.conf ] || [ -e /etc/slurm/gres.conf ]; then
  echo "/etc/slurm is already set up; run this test in a container or on a machine without a cluster" >&2
  exit 1
fi

state=$(mktemp -d)
chmod 755 "$state"
daemons=()
stop() {
  timeout 10 scancel --user root 2>/dev/null || true
  kill "${daemons[@]}" 2>/dev/null || true
  wait
  rm -rf "$state" /etc/slurm/slurm.conf /etc/slurm/gres.conf
}
trap stop EXIT

host=$(hostname -s)
cat >/etc/slurm/slurm.conf <<CONF
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1
MinJobAge=600
# The node claims what the profile asks for; the test's tiny jobs use little of it.
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName=$host NodeAddr=127.0.0.1 CPUs=16 RealMemory=64000 Gres=gpu:1
PartitionName=other Nodes=$host Default=YES State=DOWN
PartitionName=site Nodes=$host State=UP
CONF
echo "Name=gpu File=/dev/null" >/etc/slurm/gres.conf

mungekey --create --keyfile "$state/munge.key"
munged --foreground --socket "$state/munge.socket" --key-file "$state/munge.key" \
  --pid-file "$state/munged.pid" --seed-file "$state/munged.seed" 2>"$state/munged.log" &
daemons+=($!)
for _ in $(seq 100); do [ -S "$state/munge.socket" ] || sleep 0.1; done
for daemon in slurmctld slurmd; do
  "$daemon" -D >"$state/$daemon.log" 2>&1 &
  daemons+=($!)
done

if ! timeout 60 sh -c 'until [ "$(sinfo -h -p site -o %t 2>/dev/null)" = idle ]; do sleep 0.5; done'; then
  tail -n 20 "$state"/*.log >&2
  exit 1
fi
GENDERBRIDGE_DEVICE=cpu "$@" # the node's GPU is a placeholder
