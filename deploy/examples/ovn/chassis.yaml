# Its namespace must allow privileged pods.
apiVersion: ovn.openstack.c5c3.io/v1alpha1
kind: OVNChassis
metadata:
  name: compute
spec:
  centralRef: { name: ovn }
  nodeSelector:
    openstack.c5c3.io/chassis: 'true'
  gateway:
    nodeSelector:
      openstack.c5c3.io/gateway: 'true'
  bridgeMappings:
    - { physicalNetwork: physnet1, bridge: br-ex }
