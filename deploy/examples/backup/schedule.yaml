apiVersion: virtualization.k8c.io/v1alpha1
kind: VMBackupSchedule
metadata:
  name: nightly
spec:
  schedule: '30 2 * * *'
  timeZone: Europe/Berlin
  storageLocation: store
  selector:
    matchLabels:
      backup: nightly
  retention:
    keepLast: 14
    maxAge: 30d
