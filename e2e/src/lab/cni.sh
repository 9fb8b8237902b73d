#!/bin/sh
# The lab's CNI plugin: ptp, then the rules of the pod's Kubernetes namespace, if a test has written any.
set -eu
"$(dirname "$0")/ptp"

namespace=$(echo "${CNI_ARGS:-}" | tr ';' '\n' | sed -n 's/^K8S_POD_NAMESPACE=//p')
rules=/run/pod-rules/$namespace.nft
if [ "$CNI_COMMAND" = ADD ] && [ -f "$rules" ]; then
  nsenter --net="$CNI_NETNS" nft --file "$rules" >&2
fi
