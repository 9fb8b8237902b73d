import { expect, test } from '@jest/globals';
import { stateOf } from './state.ts';

const job = (type?: string, reason?: string) => ({
  metadata: { name: 'j', uid: 'now' },
  spec: { activeDeadlineSeconds: 60 },
  status: { conditions: type ? [{ type, status: 'True', reason }] : [] },
});
const pod = (phase: string, state = {}, uid = 'now') => ({
  metadata: { name: 'p', ownerReferences: [{ uid }] },
  status: { phase, containerStatuses: [{ state }] },
});
const success = { terminated: { exitCode: 0, message: '{}' } };

test.each([
  ["an earlier Job's success is not this one's", job(), [pod('Succeeded', success, 'before')], { type: 'starting' }],
  ['a complete Job without its pod must run again', job('Complete'), [], { type: 'lost' }],
  ['a pod that lags behind its Job is waited for', job('Complete'), [pod('Running')], { type: 'running' }],
  [
    'a success needs an outcome',
    job('Complete'),
    [pod('Succeeded', { terminated: { exitCode: 0 } })],
    { type: 'lost' },
  ],
  [
    'an image that cannot be pulled is named',
    job(),
    [pod('Pending', { waiting: { reason: 'ImagePullBackOff' } })],
    { why: 'pod p has not started: ImagePullBackOff' },
  ],
  [
    'a pod that was killed says how',
    job('Failed', 'BackoffLimitExceeded'),
    [pod('Failed', { terminated: { reason: 'OOMKilled', exitCode: 137 } })],
    { reason: 'TransferFailed', message: expect.stringMatching('OOMKilled') },
  ],
  ["the Job's deadline", job('Failed', 'DeadlineExceeded'), [], { reason: 'TransferTimedOut' }],
])('%s', (_, observed, pods, expected) => {
  expect(stateOf(observed, pods)).toMatchObject(expected);
});
