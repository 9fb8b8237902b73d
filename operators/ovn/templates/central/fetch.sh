#!/bin/sh
# Downloads one snapshot from S3. Plain sh, because the image is the user's choice of rclone image.
set -eu

die() {
  echo "$*" | tee /dev/termination-log >&2
  exit 1
}

rclone lsf --files-only "$REMOTE" >/work/listing || die "cannot list $SOURCE_NAME; the Job's log has rclone's reason"

has_every_database() {
  for db in $DATABASES; do grep -qxF "$db-$1.backup" /work/listing || return 1; done
}

if [ -z "$SNAPSHOT" ]; then
  for stamp in $(sed -n 's/^[ns]b-\([0-9]\{8\}T[0-9]\{6\}Z\)\.backup$/\1/p' /work/listing | sort -ru); do
    if has_every_database "$stamp"; then SNAPSHOT=$stamp && break; fi
  done
fi

# What is missing is reported by the next step, in the same words as for a claim.
mkdir -p "$SOURCE"
for db in $DATABASES; do
  name=$db-$SNAPSHOT.backup
  grep -qxF "$name" /work/listing || continue
  rclone copyto "$REMOTE/$name" "$SOURCE/$name" || die "cannot download $name from $SOURCE_NAME"
done
