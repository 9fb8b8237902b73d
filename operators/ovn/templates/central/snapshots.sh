# shellcheck shell=bash
# Shared by the Jobs that write snapshots.
source "${BASH_SOURCE%/*}/lib.sh"

BACKUP=/backup
declare -A ADDRESS=([nb]=$NB_ADDRESS [sb]=$SB_ADDRESS)

now() { date -u +%Y%m%dT%H%M%SZ; }

# Retries through an election, which a backup at a fixed hour will meet one day.
live_schema_version() {
  local attempt
  for attempt in 1 2 3 4 5; do
    ovsdb-client --timeout=30 "${TLS[@]}" get-schema-version "${ADDRESS[$1]}" "${SCHEMA_NAME[$1]}" && return
    sleep "$attempt"
  done
  die "no member of ${SCHEMA_NAME[$1]} answers at ${ADDRESS[$1]}"
}

# On a full volume ovsdb-client can exit zero having written nothing or a part, so the file is read back.
take_snapshot() {
  local db=$1 file=$BACKUP/$1-$2.backup
  live_schema_version "$db" >/dev/null
  if ! ovsdb-client "${TLS[@]}" backup "${ADDRESS[$db]}" "${SCHEMA_NAME[$db]}" >"$file.tmp"; then
    rm -f "$file.tmp"
    die "ovsdb-client could not copy ${SCHEMA_NAME[$db]} to $file"
  fi
  if ! is_whole "$file.tmp"; then
    rm -f "$file.tmp"
    die "the snapshot of ${SCHEMA_NAME[$db]} is empty or cut short; if the volume is full, raise spec.backup.storage.size"
  fi
  sync "$file.tmp"
  mv "$file.tmp" "$file"
  log "wrote $file"
}

# A snapshot is two records, schema and data, each with a length and a checksum. Other commands skip a damaged one.
is_whole() {
  local records
  [[ -s $1 ]] && records=$(ovsdb-tool show-log "$1") && [[ $records == *$'\nrecord 1:'* ]]
}
