import { expect, test } from '@jest/globals';
import { mergePatch } from './merge.ts';

const policy = (match, nextHopIP) => ({ priority: 100, match, action: 'reroute', nextHopIP });
const wish = (...policyRoutes) => ({ name: 'vpc', policyRoutes, staticRoutes: [], bfdPort: { ip: '169.254.0.254' } });
const patched = (vpc, { metadata, spec }) => ({ metadata, spec: { ...vpc.spec, ...JSON.parse(JSON.stringify(spec)) } });

test("routers share a policy, and never touch the owner's entries or BFD port", () => {
  const own = { policyRoutes: [policy('theirs', '10.0.0.1')], bfdPort: { enabled: true, ip: '10.255.0.1' } };
  const vpc = { metadata: { resourceVersion: '5' }, spec: own };
  const wishes = new Map([
    ['edge/a', wish(policy('ours', '172.31.0.2'), policy('theirs', '172.31.0.2'))],
    ['edge/b', wish(policy('ours', '172.31.1.2'))],
  ]);
  const merged = patched(vpc, mergePatch(vpc, wishes));
  expect(merged.metadata.resourceVersion).toBe('5');
  expect(merged.spec).toEqual({ ...own, policyRoutes: [...own.policyRoutes, policy('ours', '172.31.0.2,172.31.1.2')] });
  expect(mergePatch(merged, wishes)).toBeUndefined();
  expect(patched(merged, mergePatch(merged, new Map())).spec).toEqual(own);
});
