# A plain Prometheus rule file. Replace the address in the links with the server's --external-url; the chart does.
# Every replica reports the whole fleet, so the rules take the maximum or minimum across replicas, never the sum.
groups:
  - name: portlight-findings
    interval: 15s
    rules:
      # One alert for each group. There is no `for`, since the server has timed each finding by itself.
      # In this rule and the next two, the part after `or` serves a server that is older than the rules.
      - alert: PortlightFinding
        expr: >-
          max by (namespace, cluster, group, kind, component, severity, owner_namespace)
          (portlight_group_alerting{kind!="agent-silent"}) > 0
          or max by (namespace, cluster, kind, component, severity)
          (portlight_findings{severity=~"critical|warning", kind!="agent-silent"} > 0 and portlight_findings offset 1m)
          unless on (namespace, cluster) portlight_nodes_unseen
        # Outlasts a restart of the server.
        keep_firing_for: 3m
        annotations:
          summary: >-
            {{ with printf "portlight_group_info{cluster=%q, group=%q}" $labels.cluster $labels.group | query }}
            {{- . | first | label "title" }}{{ else }}{{ $labels.kind }} ({{ $labels.component }}){{ end }}
            in {{ $labels.cluster }}: {{ $value }} open
          description: >-
            {{ with printf "portlight_group_info{cluster=%q, group=%q, description!=''}" $labels.cluster $labels.group | query }}
            {{- . | first | label "description" }}
            {{- else }}The dashboard has the nodes, what they have in common, and the remedy.{{ end }}
          dashboard_url: http://localhost:3000/clusters/{{ $labels.cluster }}{{ with $labels.group }}/groups/{{ . }}{{ else }}?state=faulty{{ end }}
          runbook_url: http://localhost:3000/help/findings#{{ $labels.kind }}

      # Unlike portlight_agents_stale, this leaves out nodes that are silenced, down or being removed.
      - alert: PortlightAgentsSilent
        expr: >-
          max by (namespace, cluster) (portlight_group_alerting{kind="agent-silent"}) > 0
          or max by (namespace, cluster) (portlight_findings{kind="agent-silent"} > 0 and portlight_findings offset 10m)
          unless on (namespace, cluster) portlight_nodes_unseen
        keep_firing_for: 3m
        labels:
          severity: warning
        annotations:
          summary: 'Silent agents in {{ $labels.cluster }}: {{ $value }}'
          dashboard_url: http://localhost:3000/clusters/{{ $labels.cluster }}?state=stale
          runbook_url: http://localhost:3000/help/findings#agent-silent

  - name: portlight-health
    rules:
      - alert: PortlightNodesUnseen
        expr: >-
          min by (namespace, cluster) (portlight_nodes_unseen) > 0
          or sum by (namespace, cluster)
          (min by (namespace, cluster, sight) (portlight_nodes{sight=~"no-agent|malformed"})) > 0
          unless on (namespace, cluster) portlight_nodes_unseen
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: 'Nodes without a readable socket table in {{ $labels.cluster }}: {{ $value }}'
          dashboard_url: http://localhost:3000/clusters/{{ $labels.cluster }}?state=no-data

      - alert: PortlightWatchLost
        expr: max by (namespace, cluster) (portlight_watch_state{state=~"connected|degraded"}) == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: No replica can watch {{ $labels.cluster }}, so its findings are not current
          dashboard_url: http://localhost:3000/clusters/{{ $labels.cluster }}

      - alert: PortlightWatchDegraded
        expr: >-
          min by (namespace, cluster) (portlight_watch_state{state="connected"}) == 0
          and max by (namespace, cluster) (portlight_watch_state{state=~"connected|degraded"}) == 1
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: A replica cannot read all of {{ $labels.cluster }}
          dashboard_url: http://localhost:3000/clusters/{{ $labels.cluster }}

      # `cluster` is here only where Prometheus adds it, and then keeps installations apart.
      - alert: PortlightHistoryPaused
        expr: max by (namespace, cluster) (portlight_history_state{state="recording"}) == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: No replica is recording history
          dashboard_url: http://localhost:3000/clusters

      - alert: PortlightReceiverFailing
        expr: max by (namespace, cluster, receiver) (portlight_receiver_failing) == 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Notifications do not reach {{ $labels.receiver }}
          dashboard_url: http://localhost:3000/clusters

      - alert: PortlightPolicyBroken
        expr: max by (namespace, cluster) (portlight_policy_broken) == 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: The policy file is broken, so an older one is in use and a restart would fail
          dashboard_url: http://localhost:3000/clusters

      - alert: PortlightDown
        expr: absent(portlight_history_state)
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: No Portlight server is being scraped, so no finding can alert
          dashboard_url: http://localhost:3000/clusters
