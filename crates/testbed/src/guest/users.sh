#!/bin/sh
# Ways to run a command in the guest.
export PATH=/usr/sbin:/usr/bin:/sbin:/bin HOME=/tmp
cgroups=/sys/fs/cgroup
ordinary=65534
echo '+cpu +memory +pids' >$cgroups/cgroup.subtree_control

# in_cgroup NAME UID COMMAND...: as that user, in that cgroup, which is made the user's if it is new.
in_cgroup() (
    folder=$cgroups/$1 user=$2
    shift 2
    if ! [ -d "$folder" ]; then
        mkdir "$folder"
        chown "$user" "$folder" "$folder/cgroup.procs" "$folder/cgroup.subtree_control"
    fi
    echo 0 >"$folder/cgroup.procs"
    exec setpriv --reuid "$user" --regid "$user" --clear-groups "$@"
)

# Marks each line of the input with a name.
as_said_by() {
    sed -u "s/^/$1: /"
}

as_both() {
    in_cgroup root 0 "$@" 2>&1 | as_said_by root &
    in_cgroup user $ordinary "$@" 2>&1 | as_said_by user
    wait
}

# As from a terminal: in a cgroup that others share, below a real systemd user manager.
in_user_session() {
    export XDG_RUNTIME_DIR=/run/user/$ordinary
    mkdir -p /run/systemd/system $XDG_RUNTIME_DIR
    chown $ordinary $XDG_RUNTIME_DIR
    SYSTEMD_GENERATOR_PATH=/run/none in_cgroup session $ordinary /lib/systemd/systemd --user --unit=dbus.socket &
    while ! [ -S $XDG_RUNTIME_DIR/bus ] && kill -0 $!; do sleep 0.2; done
    in_cgroup session/terminal $ordinary timeout 300 "$@"
}
