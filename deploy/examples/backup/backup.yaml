apiVersion: virtualization.k8c.io/v1alpha1
kind: VMBackup
metadata:
  name: before-upgrade
spec:
  vmName: web
  storageLocation: store
  verify: true
