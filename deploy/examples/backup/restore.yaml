# Makes the halted VM web-copy beside the original. Read status.notes before starting it.
apiVersion: virtualization.k8c.io/v1alpha1
kind: VMRestore
metadata:
  name: web-copy
spec:
  backupName: before-upgrade
  targetVMName: web-copy
