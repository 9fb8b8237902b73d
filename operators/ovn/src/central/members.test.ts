import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { aMember } from '../../test/fixtures.ts';
import { lastReport } from './members.ts';

const lineOf = (report) => `2026-01-31T09:00:00Z|keelson|raft-report ${JSON.stringify(report)}`;
const reports = fc
  .record({ incarnation: fc.nat(), leader: fc.string(), voters: fc.array(fc.string()) })
  .map((fields) => aMember('a', fields).report);

test("a member's last whole report is found among OVSDB's own lines, even those that quote one", async () => {
  const noise = fc.oneof(
    fc.string(),
    reports.map((report) => `2026-01-31T09:00:00Z|00001|jsonrpc|WARN|bad request ${lineOf(report)}`),
    reports.map((report) => lineOf(report).slice(0, 60)),
  );
  const property = fc.property(fc.array(fc.oneof(reports, noise)), (entries) => {
    const log = entries.map((entry) => (typeof entry === 'string' ? entry : lineOf(entry))).join('\n');
    expect(lastReport(log)).toEqual(entries.findLast((entry) => typeof entry !== 'string'));
  });
  await fc.assert(property, { seed: 9, numRuns: 100 });
});
