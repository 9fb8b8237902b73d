# Two databases of three members each, northd, two relays and a nightly backup.
apiVersion: ovn.openstack.c5c3.io/v1alpha1
kind: OVNCentral
metadata:
  name: ovn
spec:
  tls:
    issuerRef: { name: ovn-ca, kind: Issuer }
  relay:
    replicas: 2
