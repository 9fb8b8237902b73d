import { defineOperator } from '@keelson/reconcile-kit';
import { editGuards } from './guard/webhook.ts';
import { livenessController } from './liveness/controller.ts';
import { nodeController } from './node/controller.ts';
import { configNamespaces } from './resource.ts';
import { rolloutControllers } from './rollout/controller.ts';

export const operator = defineOperator({
  name: 'node-status',
  description: 'Runs an EVPN router on every node, and reports the truth about its configuration',
  settings: { configNamespaces },
  parts: (settings) => ({
    controllers: [nodeController, livenessController(), ...rolloutControllers(settings.configNamespaces)],
    webhooks: editGuards(settings.configNamespaces),
  }),
});
