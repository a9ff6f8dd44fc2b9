apiVersion: v2
name: portlight
description: A dashboard for the ports of a Kubernetes fleet, with its node agent
type: application
version: 0.1.0
appVersion: 0.1.0
# ValidatingAdmissionPolicy, and the node's name in service account tokens.
kubeVersion: '>=1.30.0-0'
