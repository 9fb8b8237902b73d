import { expect, test } from '@jest/globals';
import { aCentral } from '../../test/fixtures.ts';
import { resolveImage } from '../shared/image.ts';
import { planBackup } from './backup.ts';
import { jobPod } from './job-pod.ts';

const defaults = { ovnImage: 'ovn:1', rcloneImage: 'rclone:1' };

test("Jobs inherit northd's placement without its pod affinity, and an empty value opts out", () => {
  const nodeAffinity = { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 1, preference: {} }] };
  const deployment = {
    nodeSelector: { pool: 'ovn' },
    priorityClassName: 'high',
    affinity: { nodeAffinity, podAntiAffinity: {} },
  };
  const placed = (jobs: object) => {
    const { nodeSelector, priorityClassName, affinity } =
      jobPod(aCentral({ northd: { deployment }, jobs }), {}, []).spec ?? {};
    return { nodeSelector, priorityClassName, affinity };
  };
  expect(placed({})).toEqual({ ...deployment, affinity: { nodeAffinity } });
  expect(placed({ nodeSelector: {}, priorityClassName: '', affinity: {} })).toEqual({});
});

test("an image's pull policy is its own, else the operator's, else follows from its reference", () => {
  const digest = `sha256:${'0'.repeat(64)}`;
  const never = { ...defaults, defaultImagePullPolicy: 'Never' } as const;
  expect(resolveImage(undefined, 'ovnImage', defaults)).toEqual({ image: 'ovn:1', imagePullPolicy: 'Always' });
  expect(resolveImage({ repository: 'r', digest }, 'ovnImage', defaults)).toEqual({
    image: `r@${digest}`,
    imagePullPolicy: 'IfNotPresent',
  });
  expect(resolveImage({ repository: 'r', tag: 't' }, 'ovnImage', never).imagePullPolicy).toBe('Never');
  expect(resolveImage({ repository: 'r', tag: 't', pullPolicy: 'Always' }, 'ovnImage', never).imagePullPolicy).toBe(
    'Always',
  );
});

test('a name that the webhook would have refused still gives a legal CronJob name', () => {
  const central = aCentral();
  const long = { ...central, metadata: { ...central.metadata, name: 'n'.repeat(48) } };
  const connection = {
    image: resolveImage(undefined, 'ovnImage', defaults),
    addresses: { nb: '', sb: '' },
    incarnations: { nb: 0, sb: 0 },
  };
  expect(planBackup(long, connection, defaults).body.metadata.name).toMatch(/^n{36}-[0-9a-f]{8}-backup$/);
});
