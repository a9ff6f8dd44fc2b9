global:
  # Replaces the registry of both images, such as with a mirror.
  imageRegistry: ''
  # Added to image.pullSecrets.
  imagePullSecrets: []

image:
  # The server's image, from deploy/Dockerfile. The agent runs from it too, unless agent.image says otherwise.
  repository: portlight
  # By default, the chart's appVersion.
  tag: ''
  # sha256:..., which wins over the tag.
  digest: ''
  pullPolicy: IfNotPresent
  # Names of Secrets.
  pullSecrets: []

# This cluster's name in URLs and alerts. By default, in-cluster.
clusterName: ''
# Where users reach the dashboard, such as https://portlight.example.com. It may have a path.
# Links, OIDC and the Ingress take it from here.
externalUrl: ''
# The content of a catalog file, such as {components: [...]}. Both agent and server get it.
catalog: {}
# The ports that may be open: a policy file's text, as from --set-file policy=policy.yaml, or its content, such as {rules: [...]}.
policy:
# Namespaces in which the server may read pod logs, to find bind errors.
readLogs: []
# auto, true or false. On OpenShift the agent gets SecurityContextConstraints, and the server no fixed user id.
# auto asks the cluster, which `helm template` cannot.
openshift: auto
# Labels for every object and pod.
commonLabels: {}
# More objects to install. One that is given as a string is rendered as a template.
extraObjects: []

auth:
  # token, oidc, proxy or none.
  mode: token
  # With oidc (required) or proxy, the groups that may enter, as editors. '*' admits everyone who can sign in.
  allowedGroups: []
  # Groups that may only read.
  viewerGroups: []
  # Roles in some clusters only, such as [{role: viewer, cluster: prod-*, group: developers}].
  grants: []
  # With tokens, take the ClusterRole portlight-editor to change anything, and let each cluster decide for itself.
  rbacRoles: false
  # With oidc or proxy, also admit scripts by Kubernetes token.
  allowTokens: false
  oidc:
    issuer: ''
    clientId: ''
    # An existing Secret. A public client needs none.
    clientSecret:
      name: ''
      key: client-secret
    # A list, such as [email, profile]. By default those two, and groups where the provider needs it.
    scopes: null
    groupsClaim: groups
  proxy:
    # The addresses or CIDR ranges whose identity headers are believed.
    trusted: []
    userHeader: X-Forwarded-User
    groupsHeader: X-Forwarded-Groups

history:
  retention: 30d
  # An existing Secret that holds a PostgreSQL URL. With it, no volume is claimed.
  databaseUrl:
    name: ''
    key: url
  # The volume for SQLite. Without it, history and incidents end with the pod.
  persistence:
    enabled: true
    existingClaim: ''
    storageClass: ''
    size: 10Gi

agent:
  # The agent's own, smaller image. It shares image.tag, image.pullPolicy and image.pullSecrets.
  # A published chart takes it by itself, for as long as image.repository and image.digest are left alone.
  image:
    repository: ''
    digest: ''
  # The API server as nodes reach it, such as https://10.0.0.1:6443. Not the Service's address, which needs kube-proxy.
  # By default, `helm install` looks up one endpoint. Set it wherever those addresses can change.
  apiServer: ''
  # Also admit each kubelet's own credential, for the systemd unit.
  allowNodeCredentials: false
  # Let the holder of a node-bound token renew it, for the systemd unit.
  allowTokenRenewal: false
  # Read iptables and nftables rules, to find stale and missing hostPort rules. It adds NET_ADMIN and NET_RAW.
  readForwardingRules: false
  # Each key replaces that of the container's security context, and {} removes it, as in {appArmorProfile: {}}.
  securityContext: {}
  resources:
    requests: { cpu: 10m, memory: 64Mi }
    limits: { memory: 256Mi }
  # system-node-critical keeps the agent on full nodes, where the cluster allows it in this namespace.
  priorityClassName: ''
  nodeSelector: {}
  # A list. By default the agent tolerates every taint.
  tolerations: null
  # A nodeAffinity replaces the default one, which keeps the agent off virtual nodes.
  affinity: {}
  # By default a rolling update, of a tenth of the nodes at a time.
  updateStrategy: {}
  podAnnotations: {}
  podLabels: {}
  serviceAccount:
    annotations: {}
  extraArgs: []
  extraContainers: []

server:
  # Turn it off in a cluster that a server elsewhere watches. Its service account stays, for that server to use.
  enabled: true
  # More than one takes history.databaseUrl.
  replicas: 1
  # The address to listen on. By default every IPv4 and IPv6 address of the pod.
  host: ''
  resources:
    requests: { cpu: 100m, memory: 512Mi }
    # The largest import takes over 1 GB while it is parsed.
    limits: { memory: 2Gi }
  # Set an id to null where the cluster assigns it. On OpenShift, these defaults are left out.
  podSecurityContext:
    runAsUser: 1000
    runAsGroup: 1000
    fsGroup: 1000
  # As agent.securityContext.
  securityContext: {}
  priorityClassName: ''
  nodeSelector: {}
  tolerations: []
  affinity: {}
  podAnnotations: {}
  podLabels: {}
  serviceAccount:
    annotations: {}
  # Only with several replicas.
  podDisruptionBudget:
    enabled: true
    maxUnavailable: 1
  # More flags of `portlight serve`, such as --pool-label=team.
  extraArgs: []
  extraEnv: []
  extraVolumes: []
  extraVolumeMounts: []
  extraContainers: []

service:
  annotations: {}

ingress:
  # Its host is that of externalUrl.
  enabled: false
  className: ''
  annotations: {}
  tlsSecret: ''

httpRoute:
  # For the Gateway API. Its host is that of externalUrl.
  enabled: false
  # The Gateways, such as [{name: internal, namespace: gateways}].
  parentRefs: []
  annotations: {}

networkPolicy:
  enabled: false
  # The peers that may reach the server, such as the ingress controller and Prometheus. With none, only port-forward does.
  from: []
  # Egress rules. With none, egress is not restricted.
  egress: []

serviceMonitor:
  enabled: false
  labels: {}

prometheusRule:
  # Its alerts have links only with externalUrl.
  enabled: false
  labels: {}
  # On every alert, such as {team: platform}.
  ruleLabels: {}
  # Put nodes, processes and remedies into the alerts. They pass through /metrics, which has no sign-in.
  details: false

# Notifications from the server itself. They have links only with externalUrl.
notify:
  # How long a finding is open before it alerts, here and in Prometheus. By default, 1m.
  after: ''
  # Each of these three is an existing Secret.
  webhook:
    name: ''
    key: url
  slackWebhook:
    name: ''
    key: url
  pagerdutyKey:
    name: ''
    key: key
  # For another region, such as https://events.eu.pagerduty.com/v2/enqueue.
  pagerdutyUrl: ''
  # The address of each replica, such as http://alertmanager-main-0.alertmanager-operated.monitoring:9093.
  alertmanagers: []
  # Write Events on the nodes. The server may then create Events in the namespace `default`.
  nodeEvents: false
