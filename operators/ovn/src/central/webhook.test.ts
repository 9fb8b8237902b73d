import { expect, test } from '@jest/globals';
import type { Runtime } from '@keelson/reconcile-kit';
import { aCentral } from '../../test/fixtures.ts';
import { centralWebhook } from './webhook.ts';

// Through an API server the schema refuses these first.
test.each([
  [{ image: { repository: 'ovn' } }, 'spec.image: exactly one of image.tag or image.digest must be set'],
  [{ relay: { replicas: 1, nodePort: 30700 } }, 'relay.nodePort requires relay.externallyReachable'],
  [{ targetClusterRef: undefined }, 'adding or removing it after creation is not permitted'],
  [{ targetClusterRef: { name: 'other' } }, 'the children already exist on the previously named cluster'],
])('the webhook alone refuses an update to %j', async (change, message) => {
  const spec = { targetClusterRef: { name: 'edge' } };
  const edited = aCentral({ ...spec, ...change });
  const object = { ...edited, metadata: { ...edited.metadata, generation: 2 } };
  const request = { uid: '1', operation: 'UPDATE', userInfo: {}, object, oldObject: aCentral(spec) };
  expect(await centralWebhook.handle({ request }, {} as Runtime)).toMatchObject({
    response: { allowed: false, status: { message: expect.stringContaining(message) } },
  });
});
