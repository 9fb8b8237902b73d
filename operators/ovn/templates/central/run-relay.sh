#!/bin/bash
source "${BASH_SOURCE%/*}/lib.sh"

CONTROL=/run/ovn/relay.ctl
SOCKET=/run/ovn/ovnsb_db.sock

stop() { ovs-appctl --timeout=5 --target="$CONTROL" exit; }

# ovsdb-client turns down a relay that has lost its source.
if [[ ${1:-} == ready ]]; then exec ovsdb-client --timeout=5 get-schema-version "unix:$SOCKET" OVN_Southbound; fi

supervise stop ovsdb-server "${LOGGING[@]}" "${TLS[@]}" --unixctl="$CONTROL" --remote="punix:$SOCKET" \
  --remote="$(listener 6642)" --remote=db:OVN_Southbound,SB_Global,connections "relay:OVN_Southbound:$SB_ADDRESS"
