#!/bin/bash
# A member is ready once taking down another would be safe: it votes in the right cluster, alone at its address.
source "${BASH_SOURCE%/*}/raft.sh"

MAX_UNAPPLIED_ENTRIES=100

unready() { echo "$*" && exit 1; }

read_raft_status || unready 'ovsdb-server is not running; the log says what it waits for'
expected=$(recorded_for_this_incarnation cluster-id)
[[ $STATE != Joining ]] || unready 'still joining the cluster'
[[ $STATE == Connected ]] || unready 'the cluster has no leader, or this member cannot reach it'
[[ -z $expected || $expected == "$CLUSTER_ID" ]] || unready "the volume holds cluster $CLUSTER_ID, not $expected"
((${#PREDECESSORS[@]} == 0)) || unready "stale voter ${PREDECESSORS[*]} is not removed yet"
((UNAPPLIED <= MAX_UNAPPLIED_ENTRIES)) || unready "$UNAPPLIED log entries behind"
