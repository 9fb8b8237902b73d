// Runs in the guest: reloads FRR with the configuration on standard input, and prints the outcome.
import { text } from 'node:stream/consumers';
import { reloadFrr, runLocally } from '@keelson/router';

console.log(JSON.stringify(await reloadFrr(runLocally, await text(process.stdin))));
