{{- /* All agents share a ServiceAccount, so RBAC cannot tell them apart. Their tokens name their nodes. */ -}}
{{- $name := printf "%s-own-node-only" (include "keelson.name" .) -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}
  labels: {{- include "keelson.labels" (list . "router") | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [openpe.openperouter.github.io]
        apiVersions: ['*']
        operations: [UPDATE]
        resources: [routernodeconfigurationstatuses/status]
      - apiGroups: [coordination.k8s.io]
        apiVersions: ['*']
        operations: [CREATE, UPDATE]
        resources: [leases]
  matchConditions:
    - name: is-an-agent
      expression: request.userInfo.username == 'system:serviceaccount:{{ .Release.Namespace }}:{{ include "keelson.name" . }}-agent'
  validations:
    - expression: >-
        has(request.userInfo.extra) &&
        request.userInfo.extra[?'authentication.kubernetes.io/node-name'].orValue([]) == [object.metadata.name]
      message: a router agent may write only the status and the Lease of its own node
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}
  labels: {{- include "keelson.labels" (list . "router") | nindent 4 }}
spec:
  policyName: {{ $name }}
  validationActions: [Deny]
  matchResources:
    namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: {{ .Release.Namespace | quote }}
