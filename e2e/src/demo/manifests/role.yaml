apiVersion: virtualization.k8c.io/v1alpha1
kind: User
metadata: { name: on-call, namespace: keelson-iam }
spec:
  sub: on-call
---
apiVersion: virtualization.k8c.io/v1alpha1
kind: KubeVRole
metadata: { name: network-reader, namespace: acme-web }
spec:
  rules:
    - { resources: [vpcs, subnets], verbs: [view] }
---
apiVersion: virtualization.k8c.io/v1alpha1
kind: KubeVRoleBinding
metadata: { name: on-call, namespace: acme-web }
spec:
  subject: on-call
  roleRef: network-reader
