# shellcheck shell=bash
# A one-node Slurm cluster that shares nothing with the machine's own: its files, munge key and socket are in a scratch
# folder, and it lives in a network namespace that has only loopback. srun would otherwise listen on every interface.

export PATH=$PATH:/usr/sbin:/sbin

# slurm_isolate SCRIPT_ARGUMENT...: runs the calling script again, inside the namespace.
slurm_isolate() {
    local become_root=()
    if [[ -z ${SLURM_TEST_ISOLATED:-} ]]; then
        # slurmd sets each job's groups, which takes real root.
        ((EUID == 0)) || become_root=(sudo)
        exec "${become_root[@]}" env SLURM_TEST_ISOLATED=1 "MSOPPROF_TEST_BUILD=$BUILD" "PATH=$PATH" \
            unshare --net --uts bash "$0" "$@"
    fi
    # The resolver ignores IPv4 while 127.0.0.1 is the only address.
    { hostname localhost && ip link set lo up && ip address add 127.0.0.2/8 dev lo; } || fail 'cannot set up loopback'
}

slurm_write_configuration() {
    cat <<TEXT
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$1/munge.socket
StateSaveLocation=$1/state
SlurmdSpoolDir=$1/spool
SlurmctldPidFile=$1/slurmctld.pid
SlurmdPidFile=$1/slurmd.pid
SlurmctldLogFile=$1/slurmctld.log
SlurmdLogFile=$1/slurmd.log
JobCompType=jobcomp/filetxt
JobCompLoc=$1/jobs.log
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4 Gres=gpu:3
PartitionName=main Nodes=localhost Default=YES State=UP
TEXT
}

slurm_node_is_idle() {
    kill -0 "${SLURM_PIDS[@]}" || fail "a daemon has ended: $(tail -n 20 "$SLURM_FOLDER"/*.log)"
    [[ $(sinfo --noheader --format=%T 2>/dev/null) == idle ]]
}

slurm_queue_is_empty() {
    [[ -z $(squeue --noheader) ]]
}

slurm_stop() {
    if [[ -s $SLURM_FOLDER/slurmd.pid ]] && scancel --partition=main; then
        (wait_until slurm_queue_is_empty) || true
    fi
    kill "${SLURM_PIDS[@]}"
    wait "${SLURM_PIDS[@]}" || true
}

# slurm_start FOLDER: the cluster runs until the calling shell exits.
slurm_start() {
    SLURM_FOLDER=$1
    export SLURM_CONF=$1/slurm.conf
    mkdir -p "$1"/{state,spool}
    slurm_write_configuration "$1" >"$SLURM_CONF"
    # Slurm wants a device file for each card, and only looks at it.
    ln -s /dev/null "$1/card0" && ln -s /dev/zero "$1/card1" && ln -s /dev/full "$1/card2"
    echo "Name=gpu File=$1/card[0-2]" >"$1/gres.conf"
    (umask 077 && head -c 128 /dev/urandom >"$1/munge.key")
    # --force, because the scratch folder is private and munged wants its socket open to all users.
    munged --foreground --force "--socket=$1/munge.socket" "--key-file=$1/munge.key" "--pid-file=$1/munge.pid" \
        "--seed-file=$1/munge.seed" 2>"$1/munged.log" &
    SLURM_PIDS=($!)
    trap slurm_stop EXIT
    wait_until test -S "$1/munge.socket"
    slurmctld -D -f "$SLURM_CONF" &>"$1/slurmctld-start.log" &
    SLURM_PIDS+=($!)
    wait_until grep -qs 'Running as primary' "$1/slurmctld.log"
    slurmd -D -N localhost -f "$SLURM_CONF" &>"$1/slurmd-start.log" &
    SLURM_PIDS+=($!)
    wait_until slurm_node_is_idle
}
