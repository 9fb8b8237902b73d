- alert: KeelsonOVNQuorumLost
  expr: max by (namespace, name, database) (keelson_ovn_database_has_quorum) == 0
  for: 1m
  labels: { severity: critical }
  annotations:
    summary: The {{ $labels.database }} database of OVNCentral {{ $labels.namespace }}/{{ $labels.name }} has no quorum.
    description: >-
      Existing flows keep working, and nothing can change.
      Run `kubectl keelson status ovncentral/{{ $labels.name }} -n {{ $labels.namespace }}`.

- alert: KeelsonOVNSplitCluster
  expr: max by (namespace, name, database) (keelson_ovn_database_cluster_ids) > 1
  for: 1m
  labels: { severity: critical }
  annotations:
    summary: The {{ $labels.database }} members of OVNCentral {{ $labels.namespace }}/{{ $labels.name }} belong to different clusters.
    description: Clients may see different data. Compare `status.{{ $labels.database }}.members` with its `clusterID`.

# The number of members cannot change, so the most that were ready lately is the number that there should be.
- alert: KeelsonOVNMemberDown
  expr: >-
    max by (namespace, name, database) (keelson_ovn_database_ready_members)
    < max by (namespace, name, database) (max_over_time(keelson_ovn_database_ready_members[7d]))
  for: 10m
  labels: { severity: warning }
  annotations:
    summary: A {{ $labels.database }} member of OVNCentral {{ $labels.namespace }}/{{ $labels.name }} is down.
    description: >-
      Another failure may cost the quorum.
      Run `kubectl keelson status ovncentral/{{ $labels.name }} -n {{ $labels.namespace }}`.

- alert: KeelsonOVNSnapshotStale
  expr: time() - max by (namespace, name) (keelson_ovn_last_snapshot_timestamp_seconds) > 49 * 3600
  for: 15m
  labels: { severity: warning }
  annotations:
    summary: OVNCentral {{ $labels.namespace }}/{{ $labels.name }} has not been backed up for two days.
    description: Run `kubectl keelson status ovncentral/{{ $labels.name }} -n {{ $labels.namespace }}` to see its backup Jobs.
