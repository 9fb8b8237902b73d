- alert: KeelsonEdgeBGPSessionDown
  expr: max by (namespace, name, replica, vrf, neighbor) (keelson_edge_router_bgp_session_up) == 0
  for: 5m
  labels: { severity: warning }
  annotations:
    summary: The BGP session from {{ $labels.namespace }}/{{ $labels.replica }} to {{ $labels.neighbor }} in VRF {{ $labels.vrf }} is down.
    description: Check the link and the peer. `status.bgpSessions` of AZEdgeRouter {{ $labels.name }} has the state of each session.

- alert: KeelsonEdgeRouterIsolated
  expr: max by (namespace, name, vrf) (keelson_edge_router_bgp_session_up) == 0
  for: 2m
  labels: { severity: critical }
  annotations:
    summary: No replica of AZEdgeRouter {{ $labels.namespace }}/{{ $labels.name }} has a BGP session in VRF {{ $labels.vrf }}.
    description: >-
      Traffic that depends on those peers has no route.
      Run `kubectl keelson status azedgerouter/{{ $labels.name }} -n {{ $labels.namespace }}`.
