#!/bin/bash
source "${BASH_SOURCE%/*}/lib.sh"

ovn-sbctl --timeout=120 "--db=$SB_ADDRESS" "${TLS[@]}" --if-exists chassis-del "$SYSTEM_ID" ||
  die "the Southbound database at $SB_ADDRESS did not take the change"
log "chassis $SYSTEM_ID is gone"
