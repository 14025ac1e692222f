#!/bin/sh
# Runs in new network and mount namespaces: wires them to a second network, then runs its arguments.
PATH=$PATH:/usr/sbin:/sbin
mount -t tmpfs none /run
ip netns add internet
ip link add near type veth peer name far netns internet
ip link set lo up
for network in 203.0.113 10.9.0 192.168.9; do
    ip address add "$network.1/24" dev near
    ip -n internet address add "$network.2/24" dev far
done
ip link set near up
ip -n internet link set far up

printf '203.0.113.2 www.test\n10.9.0.2 inner.test\n' >/run/hosts
echo 'hosts: files' >/run/nsswitch.conf
mount --bind /run/hosts /etc/hosts
mount --bind /run/nsswitch.conf /etc/nsswitch.conf
exec "$@"
