#!/bin/bash
# Writes this node's entry of the nodes ConfigMap into Open vSwitch. An empty value removes its key.
source "${BASH_SOURCE%/*}/ovs.sh"

ENTRY=/etc/ovn/nodes/$NODE_NAME

trap 'exit 1' TERM INT
until [[ -f $ENTRY && $(<"$ENTRY") == *"keelson-config-hash=${CONFIG_HASH:-}"* ]]; do
  log "waiting for the kubelet to deliver the entry of $NODE_NAME"
  pause 2
done
wait_for_ovsdb

changes=()
while IFS='=' read -r key value; do
  if [[ -z $value ]]; then
    changes+=(-- remove Open_vSwitch . external_ids "$key")
  else
    changes+=(-- set Open_vSwitch . "$(external_id "$key" "$value")")
  fi
  if [[ $key == ovn-bridge-mappings ]]; then
    # ovn-controller creates no bridge but its own.
    for mapping in ${value//,/ }; do
      changes+=(-- --may-exist add-br "${mapping#*:}" -- set Bridge "${mapping#*:}" "datapath_type=$DATAPATH_TYPE")
    done
  fi
done <"$ENTRY"
vsctl --no-wait "${changes[@]}"
log "applied the entry of $NODE_NAME"
