#!/usr/bin/env bash
# Prints the provider that suits this machine, or nothing. "existing" is used only when asked for.
if [ "$(uname -s)" = Linux ] && [ "$(id -u)" = 0 ]; then
  echo lab
elif docker version &>/dev/null; then
  echo kind
fi
