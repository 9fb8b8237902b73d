#!/bin/bash
# Converts each database to the image's schema, after a snapshot: the way back, since no schema is ever lowered.
source "${BASH_SOURCE%/*}/snapshots.sh"

stamp=$(now)-pre-upgrade
outdated=()
for db in nb sb; do
  live=$(live_schema_version "$db")
  if version_below "$live" "$(ovsdb-tool schema-version "$(image_schema "$db")")"; then outdated+=("$db"); fi
done
((${#outdated[@]} > 0)) || exit 0

for db in nb sb; do take_snapshot "$db" "$stamp"; done
for db in "${outdated[@]}"; do
  log "converting ${SCHEMA_NAME[$db]}"
  # No time limit: a large database takes minutes.
  ovsdb-client "${TLS[@]}" convert "${ADDRESS[$db]}" "$(image_schema "$db")" ||
    die "${SCHEMA_NAME[$db]} could not be converted and keeps its schema; the Job's log has the cause"
done
finish "$stamp"
