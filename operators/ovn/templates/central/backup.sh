#!/bin/bash
source "${BASH_SOURCE%/*}/snapshots.sh"

MINUTES_A_DAY=1440

sweep() { find "$BACKUP" -maxdepth 1 -type f "$@" -print -delete; }

sweep -name '*.backup.tmp' -mmin "+$MINUTES_A_DAY"
sweep -name '*.backup' -empty

# Making room first lets a shorter retention free a full volume. The newest snapshot stays, whatever its age.
expired=(-name '*.backup' -mmin "+$((RETENTION_DAYS * MINUTES_A_DAY))")
newest=''
for file in "$BACKUP"/sb-????????T??????Z.backup; do newest=${file: -23:16}; done
sweep "${expired[@]}" ! -name "?b-$newest.backup"

stamp=$(now)
for db in nb sb; do take_snapshot "$db" "$stamp"; done

sweep "${expired[@]}"
finish "$stamp"
