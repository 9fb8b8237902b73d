import { Lease } from '@keelson/api/core';
import { OWN_NAMESPACE, watched } from '@keelson/reconcile-kit';

/** Each agent renews a Lease that has its node's name, so that being alive costs no write to the status. */
export const AGENT_LEASE_LABELS = { 'keelson.dev/router-agent': 'true' };

export const agentLeases = watched(Lease, { namespace: OWN_NAMESPACE, labels: { matchLabels: AGENT_LEASE_LABELS } });
