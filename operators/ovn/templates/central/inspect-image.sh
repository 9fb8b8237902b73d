#!/bin/bash
# Tells the operator which schemas an image brings, before any member runs it.
source "${BASH_SOURCE%/*}/lib.sh"

nb=$(ovsdb-tool schema-version "$(image_schema nb)")
sb=$(ovsdb-tool schema-version "$(image_schema sb)")
finish "{\"nb\":\"$nb\",\"sb\":\"$sb\"}"
