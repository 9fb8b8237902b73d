import { kubeOvn } from './kube-ovn.ts';
import { connectNatNetwork } from './external-networks.ts';
import { fromRepository, type RealNeighbour } from './neighbour.ts';
import type { Manifest } from './site.ts';

const makers = 'k8snetworkplumbingwg';
const version = 'v4.3.0';
const controllerVersion = 'v0.3.7';

const daemon = fromRepository(`${makers}/multus-cni`, version, 'deployments/multus-daemonset-thick.yml');
const controller = fromRepository(
  `${makers}/multus-dynamic-networks-controller`,
  controllerVersion,
  'manifests/dynamic-networks-controller.yaml',
);
const daemonImage = `ghcr.io/${makers}/multus-cni:${version}-thick`;
const controllerImage = `ghcr.io/${makers}/multus-dynamic-networks-controller:${controllerVersion}`;

/** Both manifests name a moving tag. */
const pinnedTo =
  (image: string) =>
  (object: Manifest): object =>
    JSON.parse(JSON.stringify(object), (key, value: unknown) => (key === 'image' ? image : value)) as object;

export const multus: RealNeighbour = {
  name: 'multus',
  version,
  groups: ['k8s.cni.cncf.io'],
  after: [kubeOvn],
  files: [daemon, controller],
  images: [daemonImage, controllerImage],
  install: async (site) => {
    await site.applyFile(daemon, pinnedTo(daemonImage));
    await site.awaitRollouts('kube-system', 'daemonset/kube-multus-ds');
    await site.applyFile(controller, pinnedTo(controllerImage));
    await site.probeOnlyAtStart(
      'kube-system',
      'daemonset/dynamic-networks-controller-ds',
      'dynamic-networks-controller',
    );
    await connectNatNetwork(site);
    await site.awaitRollouts('kube-system', 'daemonset/dynamic-networks-controller-ds');
  },
};
