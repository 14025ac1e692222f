#!/busybox sh
# shellcheck shell=sh
# The guest's first process: makes the host's files its root and runs the test's script there.
set -e
/busybox mkdir -p /bin /host /new /proc
/busybox mount -t proc none /proc
/busybox --install -s /bin
for module in /modules/*; do insmod "$module"; done
mount -t 9p -o ro,trans=virtio,version=9p2000.L,cache=loose,msize=512000 host /host
mount --bind /host /new
mount -t proc none /new/proc
mount -t sysfs none /new/sys
mount -t cgroup2 -o nsdelegate none /new/sys/fs/cgroup
mount -t devtmpfs none /new/dev
mount -t tmpfs none /new/tmp
mount -t tmpfs -o mode=755 none /new/run
while read -r folder; do
    mkdir -p "/new$folder"
    mount -t tmpfs none "/new$folder"
done </covered
while read -r path; do
    if [ -d "/host$path" ]; then
        mkdir -p "/new$path"
    elif ! [ -e "/new$path" ]; then
        mkdir -p "/new${path%/*}"
        touch "/new$path"
    fi
    mount --bind "/host$path" "/new$path"
done </shown
cp /test.sh /new/run/test.sh
# The script ends with a reboot, on which QEMU exits. So does a panic, if anything fails before that.
exec switch_root /new /bin/sh /run/test.sh
