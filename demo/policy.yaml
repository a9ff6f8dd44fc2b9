# The ports that the demo cluster's nodes may have open. docs/policy.md explains the format.
rules:
  - owner: kubelet
    ports: [10250]
    reason: The API server calls it for logs and exec
  - owner: kube-proxy
    ports: [10256]
    reason: Load balancers check the node's health
  - owner: node_exporter
    ports: [9100]
    reason: Prometheus scrapes it
  - owner: sshd
    ports: [22]
    reason: Break-glass access from the bastion
  - owner: shop/checkout
    ports: [30000-32767]
    reason: Behind the shop's load balancer
  - owner: shop/storefront
    ports: [30000-32767]
    reason: Behind the shop's load balancer
  - owner: etcd
    ports: [2379, 2380]
    nodes: kops.k8s.io/instancegroup=control-plane
    reason: Clients and peers of the cluster's store
  - owner: kube-apiserver
    ports: [6443]
    nodes: kops.k8s.io/instancegroup=control-plane
    reason: The Kubernetes API
  - owner: nginx
    ports: [80, 443]
    nodes: kops.k8s.io/instancegroup=ingress
    reason: Public web traffic
  - owner: statsd
    ports: [8125/udp]
    exposure: private
    nodes: kops.k8s.io/instancegroup=legacy
    reason: Metrics of the old billing jobs
