import { defineOperator } from '@keelson/reconcile-kit';
import { nativeVpcController } from './native-vpc/controller.ts';
import { policyController } from './policy/controller.ts';
import { reflectorController } from './reflector/controller.ts';
import { routerController } from './router/controller.ts';
import { OPERATOR_NAME, settings } from './settings.ts';

export const operator = defineOperator({
  name: OPERATOR_NAME,
  description: 'FRR routers that connect VPCs to the physical network, with EVPN or BGP for each VRF',
  settings,
  parts: (given) => ({
    controllers: [
      routerController(given),
      policyController(given),
      reflectorController(given),
      nativeVpcController(given),
    ],
  }),
});
