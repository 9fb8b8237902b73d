import { ownerId, ownershipMarks, type StringMap } from '@keelson/api';
import { OVNCentral } from '@keelson/api/ovn';
import { OPERATOR_NAME } from '../settings.ts';

/** For the template of an object that another controller makes, so that it is deleted with the OVNCentral. */
export function childMarks(central: OVNCentral, labels: StringMap): { labels: StringMap; annotations: StringMap } {
  return ownershipMarks(OPERATOR_NAME, ownerId(OVNCentral, central.metadata), labels);
}
