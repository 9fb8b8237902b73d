import { lines } from '../../system/run.ts';
import type { Chapter } from '../chapter.ts';
import { command, confirm, narrate, quote } from '../narrator.ts';
import { startCentral } from './ovn-control-plane.ts';

export const switchName = 'tenant-a';
export const portAddress = '0a:00:00:00:00:01 10.0.0.10';

export const ovnLogicalSwitch: Chapter = {
  title: 'A logical switch, written over TLS and compiled by northd',
  tell: async (stage) => {
    const central = await stage.once(startCentral);
    const { northbound, clientSecretName } = await central.status();
    narrate(`A pod with the certificate in Secret ${clientSecretName} dials the published address:`);
    quote(String(northbound?.dbAddress));

    command(`ovn-nbctl ls-add ${switchName} -- lsp-add ${switchName} vm-1 -- lsp-set-addresses vm-1 '${portAddress}'`);
    const addPort = ['lsp-add', switchName, 'vm-1', '--', 'lsp-set-addresses', 'vm-1', portAddress];
    await central.nbctl('--wait=sb', 'ls-add', switchName, '--', ...addPort);

    command(`ovn-sbctl lflow-list ${switchName} | grep vm-1 | tail -2`);
    const flows = lines(await central.sbctl('lflow-list', switchName)).filter((line) => line.includes('table='));
    const ofThePort = flows.filter((flow) => flow.includes('vm-1'));
    quote(
      ofThePort
        .slice(-2)
        .map((flow) => flow.trim().replaceAll(/ +/g, ' '))
        .join('\n'),
    );
    confirm(
      ofThePort.length > 0,
      `northd compiled ${flows.length} flows for the switch, ${ofThePort.length} of them for its port.`,
    );
  },
};
