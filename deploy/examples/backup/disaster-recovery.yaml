# On a new cluster: lists what the namespace "shop" wrote to the bucket, and brings one VM back as it was.
apiVersion: virtualization.k8c.io/v1alpha1
kind: BackupStorageLocation
metadata:
  name: recovered
spec:
  provider: s3
  endpoint: https://minio.example.com:9000
  bucket: vm-backups
  prefix: prod
  credentialsSecretRef: s3
  import:
    fromNamespace: shop
---
apiVersion: virtualization.k8c.io/v1alpha1
kind: VMRestore
metadata:
  name: web
spec:
  backupName: before-upgrade
  targetVMName: web
  preserveIdentity: true
