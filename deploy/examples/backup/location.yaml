# The bucket must exist. Put the keys in a Secret first:
#   kubectl create secret generic s3 --from-literal=accessKeyId=... --from-literal=secretKey=...
apiVersion: virtualization.k8c.io/v1alpha1
kind: BackupStorageLocation
metadata:
  name: store
spec:
  provider: s3
  endpoint: https://minio.example.com:9000
  bucket: vm-backups
  prefix: prod
  credentialsSecretRef: s3
