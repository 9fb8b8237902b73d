import { defineOperator } from '@keelson/reconcile-kit';
import { centralController } from './central/controller.ts';
import { centralWebhook } from './central/webhook.ts';
import { chassisController } from './chassis/controller.ts';
import { chassisWebhook } from './chassis/webhook.ts';
import { restoreController } from './restore/controller.ts';
import { OPERATOR_NAME, settings } from './settings.ts';

export const operator = defineOperator({
  name: OPERATOR_NAME,
  description: 'Runs OVN: its Raft databases, northd, relays, chassis, backups and restores',
  settings,
  parts: (given) => ({
    controllers: [centralController(given), chassisController(given), restoreController(given)],
    webhooks: [centralWebhook, chassisWebhook],
  }),
});
