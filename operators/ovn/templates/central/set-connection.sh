#!/bin/bash
# Makes the TLS listener the database's only Connection row. The row carries the inactivity probe; and a restored
# snapshot may bring rows of its own, plain TCP among them.
source "${BASH_SOURCE%/*}/raft.sh"

probe=$(recorded inactivity-probe-ms)
target=$(listener "${CLIENT_PORT[$DB]}")
ctl=("ovn-${DB}ctl" --timeout=20 "--db=unix:$SOCKET")

current=$("${ctl[@]}" --format=csv --data=bare --no-headings --columns=target,inactivity_probe list Connection)
if [[ ${current//\"/} != "$target,$probe" ]]; then
  "${ctl[@]}" --inactivity-probe="$probe" set-connection "$target"
  log "listening on $target with an inactivity probe of $probe ms"
fi
