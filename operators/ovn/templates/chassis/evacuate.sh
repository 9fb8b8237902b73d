#!/bin/bash
# Takes a chassis off every gateway port and HA group, in one transaction. The next by priority takes over.
source "${BASH_SOURCE%/*}/lib.sh"

nbctl() { ovn-nbctl --timeout=120 "--db=$NB_ADDRESS" "${TLS[@]}" "$@"; }
uuids() { nbctl --bare --columns=_uuid find "$@"; }

changes=()

# The rows go by themselves once nothing refers to them.
release() {
  local table=$1 parent_table=$2 column=$3 rows parents parent members member
  rows=$(uuids "$table" "chassis_name=\"$SYSTEM_ID\"")
  [[ -n $rows ]] || return 0
  parents=$(nbctl --format=csv --data=bare --no-headings "--columns=_uuid,$column" find "$parent_table" "$column!=[]")
  while IFS=, read -r parent members; do
    for member in $members; do
      if [[ $rows == *"$member"* ]]; then changes+=(-- remove "$parent_table" "$parent" "$column" "$member"); fi
    done
  done <<<"$parents"
}

trap 'finish "the Northbound database at $NB_ADDRESS did not take the change"' ERR
release Gateway_Chassis Logical_Router_Port gateway_chassis
release HA_Chassis HA_Chassis_Group ha_chassis
if ((${#changes[@]} > 0)); then nbctl "${changes[@]}"; fi
log "chassis $SYSTEM_ID is no longer a gateway of any port"
