#!/bin/bash
source "${BASH_SOURCE%/*}/snapshots.sh"

MINUTES_A_DAY=1440

sweep() { find "$BACKUP" -maxdepth 1 -type f "$@" -print -delete; }

sweep -name '*.backup.tmp' -mmin "+$MINUTES_A_DAY"
sweep -name '*.backup' -empty

stamp=$(now)
for db in nb sb; do take_snapshot "$db" "$stamp"; done

# Last, so that a row of failing runs never eats the snapshots that are left.
sweep -name '*.backup' -mmin "+$((RETENTION_DAYS * MINUTES_A_DAY))"
finish "$stamp"
