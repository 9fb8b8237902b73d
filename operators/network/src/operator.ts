import { FIp, NATGateway, SecurityGroup, Subnet, UnderlaySubnet, VPC } from '@keelson/api/network';
import { defineOperator, validating } from '@keelson/reconcile-kit';
import { isolationWebhooks } from './admission/webhooks.ts';
import { eipController } from './eip/controller.ts';
import { elasticIpController } from './elastic-ip/controller.ts';
import { fipController } from './fip/controller.ts';
import { loadBalancerController } from './load-balancer/controller.ts';
import { natGatewayController } from './nat-gateway/controller.ts';
import { securityGroupController } from './security-group/controller.ts';
import { OPERATOR_NAME, settings } from './settings.ts';
import { subnetController } from './subnet/controller.ts';
import { underlaySubnetController } from './underlay-subnet/controller.ts';
import { vpcController } from './vpc/controller.ts';

/** Every pass repeats these checks, so nothing gets through while the webhook is down. */
const EARLY_WARNING = { failurePolicy: 'Ignore' } as const;

export const operator = defineOperator({
  name: OPERATOR_NAME,
  description: 'Gives tenants networks on Kube-OVN that cannot touch each other',
  settings,
  parts: (chosen) => ({
    controllers: [
      vpcController(chosen),
      subnetController(chosen),
      underlaySubnetController(chosen),
      securityGroupController,
      natGatewayController(chosen),
      elasticIpController(chosen),
      eipController(chosen),
      fipController,
      loadBalancerController,
    ],
    webhooks: [
      validating(VPC, EARLY_WARNING),
      validating(Subnet, EARLY_WARNING),
      validating(UnderlaySubnet, EARLY_WARNING),
      validating(SecurityGroup, EARLY_WARNING),
      validating(NATGateway, EARLY_WARNING),
      validating(FIp, EARLY_WARNING),
      ...isolationWebhooks,
    ],
  }),
});
