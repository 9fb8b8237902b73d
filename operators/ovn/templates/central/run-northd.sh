#!/bin/bash
source "${BASH_SOURCE%/*}/lib.sh"

CONTROL=/run/ovn/ovn-northd.ctl

control() { ovs-appctl --timeout=5 --target="$CONTROL" "$@"; }
stop() { control exit; }

if [[ ${1:-} == ready ]]; then
  for db in nb sb; do
    [[ $(control "$db-connection-status") == connected ]] || { echo "not connected to ${SCHEMA_NAME[$db]}" && exit 1; }
  done
  exit
fi

supervise stop ovn-northd "${LOGGING[@]}" "${TLS[@]}" --unixctl="$CONTROL" "$@"
