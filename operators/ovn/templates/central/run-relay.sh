#!/bin/bash
source "${BASH_SOURCE%/*}/lib.sh"

CONTROL=/run/ovn/relay.ctl
SOCKET=/run/ovn/ovnsb_db.sock

stop() { ovs-appctl --timeout=5 --target="$CONTROL" exit; }

if [[ ${1:-} == ready ]]; then
  query='["_Server",{"op":"select","table":"Database","where":[["name","==","OVN_Southbound"]],"columns":["connected"]}]'
  [[ $(ovsdb-client --timeout=5 query "unix:$SOCKET" "$query") == *true* ]] || { echo "not connected to $SB_ADDRESS" && exit 1; }
  exit
fi

supervise stop ovsdb-server "${LOGGING[@]}" "${TLS[@]}" --unixctl="$CONTROL" --remote="punix:$SOCKET" \
  --remote="$(listener 6642)" --remote=db:OVN_Southbound,SB_Global,connections "relay:OVN_Southbound:$SB_ADDRESS"
