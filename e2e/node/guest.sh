#!/bin/sh
# Turns a fresh Debian root into a node. It runs once, chrooted. What differs from run to run is on the disk at /lab.
set -eu

echo worker > /etc/hostname
printf '127.0.0.1 localhost\n::1 localhost\n' > /etc/hosts
printf '/dev/vda / ext4 defaults 0 0\n/dev/vdb /lab ext4 defaults 0 0\n' > /etc/fstab
mkdir -p /lab /etc/kubernetes/manifests /etc/cni/net.d

# It has no name server and no time server, and asks for none. resolved, chrony and rpcbind are here for their sockets:
# each runs as a user of its own, chrony under an AppArmor profile, and rpcbind on sockets that systemd opened.
printf '[Match]\nName=en*\n[Network]\nDHCP=ipv4\nIPv6AcceptRA=no\n[DHCPv4]\nUseDNS=no\n' > /etc/systemd/network/lab.network
: > /etc/chrony/chrony.conf
systemctl enable systemd-networkd
printf 'AuthorizedKeysFile /lab/key.pub\nStrictModes no\nUsePAM no\n' > /etc/ssh/sshd_config.d/lab.conf

# Under emulation, each of these would add seconds to the boot.
systemctl mask timers.target getty.target e2scrub_reap systemd-networkd-wait-online systemd-logind systemd-pstore \
  ldconfig systemd-journal-catalog-update systemd-sysusers modprobe@.service
rm /etc/apparmor.d/lsb_release /etc/apparmor.d/nvidia_modprobe
printf 'MODULES=list\nCOMPRESS=gzip\n' > /etc/initramfs-tools/conf.d/lab
printf 'virtio_pci\nvirtio_blk\n' >> /etc/initramfs-tools/modules
update-initramfs -u

# Early kubelets bound localhost:0 for the streaming server, which is now containerd's.
cat > /etc/containerd/config.toml <<'END'
version = 2
root = "/lab/containerd"
[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = "localhost/sandbox:latest"
  stream_server_address = "localhost"
  cni.bin_dir = "/usr/lib/cni"
  [plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
    runtime_type = "io.containerd.runc.v2"
    options.SystemdCgroup = true
END

cat > /etc/cni/net.d/pods.conflist <<'END'
{
  "cniVersion": "1.0.0",
  "name": "pods",
  "plugins": [
    { "type": "bridge", "isDefaultGateway": true, "ipam": { "type": "host-local", "subnet": "10.244.0.0/24" } },
    { "type": "portmap", "capabilities": { "portMappings": true } }
  ]
}
END

cat > /etc/kubernetes/kubelet.yaml <<'END'
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
cgroupDriver: systemd
staticPodPath: /etc/kubernetes/manifests
resolvConf: ''
END

cat > /etc/systemd/system/kubelet.service <<'END'
[Unit]
After=containerd.service
[Service]
ExecStart=/lab/bin/kubelet --config=/etc/kubernetes/kubelet.yaml --kubeconfig=/lab/kubelet.conf --housekeeping-interval=1m
Restart=always
RestartSec=10
END
