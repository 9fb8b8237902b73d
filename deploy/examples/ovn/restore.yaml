# Applying this replaces the contents of both databases with the latest backup.
apiVersion: ovn.openstack.c5c3.io/v1alpha1
kind: OVNRestore
metadata:
  name: back-to-last-night
spec:
  centralRef: { name: ovn }
