// Healthy nodes, written from the upstream sources that docs/distributions.md lists. None was captured.
// A line is a process: where it runs, its executable and its sockets. machine.fixture.ts reads the notation.

const UBUNTU = `
  ssh.service sshd 0.0.0.0:22 22
  systemd-resolved.service systemd-resolved 127.0.0.53:53 udp/127.0.0.53:53 127.0.0.54:53 udp/127.0.0.54:53
  systemd-networkd.service systemd-networkd udp/node:68`;
const KUBELET = `
  containerd.service containerd lo:41873
  kubelet.service kubelet 10250 lo:10248`;
const KUBE_PROXY = `
  kube-system/kube-proxy kube-proxy 10256 lo:10249`;
const CALICO = (pod: string) => `
  ${pod}:calico-node calico-node lo:9099
  ${pod}:calico-node calico-node
  ${pod}:calico-node calico-node`;
const CONTROLLERS = `
  static/kube-controller-manager kube-controller-manager lo:10257!
  static/kube-scheduler kube-scheduler lo:10259!`;
const CONTROL_PLANE = `${CONTROLLERS}
  static/kube-apiserver kube-apiserver 6443!
  static/etcd etcd lo:2379 node:2379 node:2380 lo:2381!`;
const CILIUM = (pod: string, more: string) => `
  ${pod}:cilium-agent cilium-agent lo:9879! lo:9890 4244! 10256 ${more}`;

const KUBEADM = `${UBUNTU}${KUBELET}${KUBE_PROXY}${CALICO('kube-system/calico-node')}
  kube-system/calico-node bird 0.0.0.0:179
  monitoring/node-exporter node_exporter 9100!`;

const KUBESPRAY = `${KUBEADM}
  kube-system/nodelocaldns:node-cache node-cache 169.254.25.10:53! udp/169.254.25.10:53! 9253! 169.254.25.10:9254! 9353
  kube-system/nodelocaldns-second:node-cache node-cache 169.254.25.10:53 udp/169.254.25.10:53 9255! 169.254.25.10:9256!`;

const ANTREA = `${UBUNTU}${KUBELET}
  kube-system/antrea-agent antrea-agent 10350! 10351 udp/10351 10256
  kernel udp/0.0.0.0:6081`;

const EKS = `
  sshd.service sshd 0.0.0.0:22 22
  systemd-networkd.service systemd-networkd udp/node:68
  /runtime.slice/containerd.service containerd lo:41873
  /runtime.slice/kubelet.service kubelet 10250 lo:10248
  kube-system/kube-proxy kube-proxy 10256 10249
  kube-system/aws-node aws-k8s-agent lo:50051 61678! lo:61679
  kube-system/aws-node:aws-eks-nodeagent controller 8162! 8163
  kube-system/eks-pod-identity-agent eks-pod-identity-agent 169.254.170.23:80! [fd00:ec2::23]:80 lo:2703! 2705
  kube-system/efs-csi-node:liveness-probe livenessprobe 9809!
  kube-system/efs-csi-node:efs-plugin efs-proxy lo:20256`;

const EKS_HYBRID = `${UBUNTU}${KUBELET}${KUBE_PROXY}
  kube-system/cilium:cilium-agent cilium-agent lo:9879! lo:9890 4244! node:4240
  kube-system/cilium-envoy cilium-envoy lo:9878! 0.0.0.0:9964!
  kernel udp/0.0.0.0:8472`;

const GKE = `${UBUNTU}
  containerd.service containerd lo:41873
  kubelet.service kubelet 10250 lo:10248 10255
  node-problem-detector.service node-problem-detector lo:20256
  kube-system/fluentbit-gke:fluentbit fluent-bit 0.0.0.0:2020!
  kube-system/fluentbit-gke fluent-bit-gke-exporter 2021!
  kube-system/gke-metadata-server gke-metadata-server 987 988 989!
  kube-system/netd netd lo:10231`;

const AKS = `${UBUNTU}
  containerd.service containerd lo:41873 10257
  kubelet.service kubelet 10250 lo:10248
  node-problem-detector.service node-problem-detector lo:20256 20257
  node-exporter.service node-exporter node:19100
  /localdns.slice/localdns.service coredns 169.254.10.10:53 udp/169.254.10.10:53 169.254.10.11:53 udp/169.254.10.11:53 169.254.10.10:8181 9253
  kube-system/kube-proxy kube-proxy 10256 10249
  kube-system/azure-cns:cns-container azure-cns lo:10090!
  kube-system/azure-npm azure-npm 10091
  kube-system/cloud-node-manager cloud-node-manager 10263
  kube-system/csi-azuredisk-node:liveness-probe livenessprobe lo:29603!
  kube-system/csi-azuredisk-node:node-driver-registrar csi-node-driver-registrar lo:29607!
  kube-system/csi-azuredisk-node:azuredisk azurediskplugin 29605!
  kube-system/csi-azurefile-node:liveness-probe livenessprobe lo:29613!
  kube-system/csi-azurefile-node:node-driver-registrar csi-node-driver-registrar lo:29617!
  kube-system/csi-azurefile-node:azurefile azurefileplugin 29615`;

const K3S = (unit: string, name: string, more = '') => `${UBUNTU}
  ${unit} ${name} 10250 lo:10248 lo:10249 lo:10256 lo:6444 ${more}
  ${unit} +containerd lo:10010
  kernel udp/0.0.0.0:8472`;

const RKE2 = (unit: string, sockets: string) => `${UBUNTU}
  ${unit} rke2 ${sockets}
  ${unit} containerd lo:10010
  ${unit} kubelet 10250 lo:10248
  static/kube-proxy kube-proxy lo:10256! lo:10249${CALICO('kube-system/rke2-canal')}
  kube-system/rke2-canal:kube-flannel flanneld
  kernel udp/0.0.0.0:8472`;

const K0S_WORKER = (unit: string) => `
  ${unit} containerd lo:41873
  ${unit} kubelet 10250 lo:10248
  kube-system/kube-proxy kube-proxy 10256 10249
  kube-system/kube-router kube-router 20244! 8080 node:179`;
const K0S_CONTROLLER = `${UBUNTU}
  k0scontroller.service k0s
  k0scontroller.service +k0s 9443
  k0scontroller.service etcd lo:2379 node:2380
  k0scontroller.service kube-apiserver 6443
  k0scontroller.service kube-controller-manager lo:10257
  k0scontroller.service kube-scheduler lo:10259
  k0scontroller.service konnectivity-server 8132 lo:8133 lo:8092`;

const MICROK8S = (more: string) => `${UBUNTU}
  snap.microk8s.daemon-kubelite.service kubelite 10250 lo:10248 lo:10249 lo:10256 ${more}
  snap.microk8s.daemon-containerd.service containerd lo:1338 lo:41873
  snap.microk8s.daemon-cluster-agent.service cluster-agent 25000${CALICO('kube-system/calico-node')}
  kernel udp/0.0.0.0:4789`;

const TALOS = `
  /init init lo:7445 127.0.0.53:53 udp/127.0.0.53:53 169.254.116.108:53 udp/169.254.116.108:53
  /system/apid apid 50000
  /system/runtime containerd
  /podruntime/runtime containerd lo:41873
  /podruntime/kubelet kubelet 10250 lo:10248${KUBE_PROXY}
  kube-system/kube-flannel flanneld
  kernel udp/0.0.0.0:4789`;

const OPENSHIFT = `
  sshd.service sshd 0.0.0.0:22 22
  rpcbind.service rpcbind 0.0.0.0:111 udp/0.0.0.0:111
  crio.service crio lo:10010 lo:9537
  kubelet.service kubelet 10250 lo:10248
  openshift-ovn-kubernetes/ovnkube-node:ovnkube-controller ovnkube 10256 9107 lo:29103 lo:29105!
  openshift-ovn-kubernetes/ovnkube-node:kube-rbac-proxy-node kube-rbac-proxy 9103!
  openshift-ovn-kubernetes/ovnkube-node:kube-rbac-proxy-ovn-metrics kube-rbac-proxy 9105!
  openshift-monitoring/node-exporter node_exporter lo:9101
  openshift-monitoring/node-exporter:kube-rbac-proxy kube-rbac-proxy node:9100!
  openshift-machine-config-operator/machine-config-daemon machine-config-daemon lo:8797 8798!
  openshift-machine-config-operator/machine-config-daemon:kube-rbac-proxy kube-rbac-proxy 9001!
  static/kube-rbac-proxy-crio kube-rbac-proxy 9637!
  kernel udp/0.0.0.0:6081`;
const OPENSHIFT_MASTER = `${OPENSHIFT}
  static/etcd etcd 2379! 2380! 2381 9978!
  static/etcd:etcd-metrics etcd lo:9977 9979!
  static/etcd:etcd-readyz cluster-etcd-operator 9980!
  static/kube-apiserver kube-apiserver 6443!
  static/kube-apiserver:kube-apiserver-insecure-readyz cluster-kube-apiserver-operator 6080!
  static/kube-apiserver:kube-apiserver-check-endpoints cluster-kube-apiserver-operator 17697!
  static/kube-controller-manager kube-controller-manager 10257!
  static/kube-controller-manager:cluster-policy-controller cluster-policy-controller 10357!
  static/openshift-kube-scheduler:kube-scheduler kube-scheduler 10259!
  openshift-machine-config-operator/machine-config-server machine-config-server 22623! 22624!`;
const OPENSHIFT_OPERATORS = `
  openshift-ovn-kubernetes/ovnkube-control-plane:ovnkube-cluster-manager ovnkube lo:29108!
  openshift-ovn-kubernetes/ovnkube-control-plane:kube-rbac-proxy kube-rbac-proxy 9108!
  openshift-cluster-version/cluster-version-operator cluster-version-operator 9099!
  openshift-network-operator/network-operator cluster-network-operator 9104!`;
const OPENSHIFT_ROUTER = `
  openshift-ingress/router-default:router openshift-router 1936!
  openshift-ingress/router-default:router +haproxy 0.0.0.0:80! 0.0.0.0:443!`;

const F5_INGRESS = `
  nginx-ingress/nginx-ingress-controller:nginx-ingress nginx-ingress 8081! 9113!
  nginx-ingress/nginx-ingress-controller:nginx-ingress +nginx 0.0.0.0:80! 0.0.0.0:443! 0.0.0.0:8080`;

const control = (processes: string, role = 'control-plane') => ({
  processes,
  labels: { [`node-role.kubernetes.io/${role}`]: '' },
});
const worker = (processes: string, labels = {}) => ({ processes, labels });
const GKE_POOL = { 'cloud.google.com/gke-nodepool': 'default-pool' };

/** The first kind of node is a worker. `proxy` is the executable that does kube-proxy's job on it. Without labels there is no Node. */
export const DISTRIBUTIONS = {
  kubeadm: {
    proxy: 'kube-proxy',
    nodes: [worker(KUBEADM), worker(KUBEADM + F5_INGRESS), control(KUBEADM + CONTROL_PLANE)],
  },
  'kubeadm with Antrea': { proxy: 'antrea-agent', nodes: [worker(ANTREA), control(ANTREA + CONTROL_PLANE)] },
  Kubespray: {
    proxy: 'kube-proxy',
    nodes: [worker(`${KUBESPRAY}\nstatic/nginx-proxy nginx lo:6443 0.0.0.0:8081!`), control(KUBESPRAY + CONTROL_PLANE)],
  },
  EKS: {
    proxy: 'kube-proxy',
    nodes: [worker(EKS), worker(EKS_HYBRID, { 'eks.amazonaws.com/compute-type': 'hybrid' })],
  },
  GKE: { proxy: 'kube-proxy', nodes: [worker(`${GKE}\nstatic/kube-proxy kube-proxy 10256 lo:10249`, GKE_POOL)] },
  'GKE Dataplane V2': {
    proxy: 'cilium-agent',
    nodes: [worker(GKE + CILIUM('kube-system/anetd', '9990! 9965'), GKE_POOL)],
  },
  AKS: { proxy: 'kube-proxy', nodes: [worker(AKS, { 'kubernetes.azure.com/agentpool': 'nodepool1' })] },
  k3s: {
    proxy: 'k3s-agent',
    nodes: [
      worker(K3S('k3s-agent.service', 'k3s-agent')),
      control(K3S('k3s.service', 'k3s-server', '6443 lo:10257 lo:10258 lo:10259 lo:2379 node:2379 node:2380 lo:2381')),
    ],
  },
  RKE2: {
    proxy: 'kube-proxy',
    nodes: [
      worker(RKE2('rke2-agent.service', 'lo:6443 lo:6444')),
      control(`${RKE2('rke2-server.service', '9345')}${CONTROL_PLANE}
        static/cloud-controller-manager cloud-controller-manager lo:10258!`),
    ],
  },
  k0s: {
    proxy: 'kube-proxy',
    nodes: [
      worker(`${UBUNTU}\nk0sworker.service k0s${K0S_WORKER('k0sworker.service')}`),
      { processes: K0S_CONTROLLER },
      control(K0S_CONTROLLER + K0S_WORKER('k0scontroller.service')),
    ],
  },
  MicroK8s: {
    proxy: 'kubelite',
    nodes: [
      worker(`${MICROK8S('')}\nsnap.microk8s.daemon-apiserver-proxy.service cluster-agent 16443`),
      worker(`${MICROK8S('16443 10257 10259')}\nsnap.microk8s.daemon-k8s-dqlite.service k8s-dqlite node:19001`),
    ],
  },
  Talos: {
    proxy: 'kube-proxy',
    reservedPorts: [{ from: 50000, to: 50001 }],
    nodes: [
      worker(TALOS),
      control(`${TALOS}${CONTROLLERS}
        /system/trustd trustd 50001
        /podruntime/etcd etcd 2379 2380 2383
        static/kube-apiserver kube-apiserver 6443`),
    ],
  },
  OpenShift: {
    proxy: 'ovnkube',
    nodes: [
      control(OPENSHIFT, 'worker'),
      control(OPENSHIFT + OPENSHIFT_ROUTER, 'worker'),
      control(OPENSHIFT_MASTER, 'master'),
      control(OPENSHIFT_MASTER + OPENSHIFT_OPERATORS, 'master'),
    ],
  },
};
