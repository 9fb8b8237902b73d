apiVersion: ovn.openstack.c5c3.io/v1alpha1
kind: OVNCentral
metadata:
  name: ovn-basic
  namespace: openstack
spec:
  tls:
    issuerRef:
      name: openstack-ovn-ca-issuer
  northbound:
    externallyReachable: true
  southbound:
    externallyReachable: true
  northd:
    deployment:
      replicas: 1
  relay:
    replicas: 1
    externallyReachable: true
