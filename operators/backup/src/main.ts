import { runOperator } from '@keelson/reconcile-kit';
import { operator } from './operator.ts';

// Its cache is mostly finished backups, which are many and hardly change.
await runOperator(operator, { garbagePercent: 10 });
