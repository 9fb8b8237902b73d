# Apply it once the Project has made the namespace acme-web.
apiVersion: virtualization.k8c.io/v1alpha1
kind: KubeVRole
metadata:
  name: vm-restarter
  namespace: acme-web
spec:
  rules:
    - resources: [virtualmachines]
      verbs: [view, restart, console]
---
apiVersion: virtualization.k8c.io/v1alpha1
kind: KubeVRoleBinding
metadata:
  name: on-call
  namespace: acme-web
spec:
  subject: on-call
  roleRef: vm-restarter
---
apiVersion: virtualization.k8c.io/v1alpha1
kind: SSHKey
metadata:
  name: laptop
  namespace: acme-web
spec:
  publicKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAINttkRFFPWEp2+2azUW8+PKHvnDY78qlcmRdg18+HZs6 replace with your own
---
apiVersion: virtualization.k8c.io/v1alpha1
kind: Image
metadata:
  name: fedora
  namespace: acme-web
spec:
  type: registry
  readableName: Fedora 42
  registry:
    url: quay.io/containerdisks/fedora:42
