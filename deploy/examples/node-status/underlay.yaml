# Every node peers with its switch over eth1, and gets a VTEP address from 100.65.0.0/24.
apiVersion: v1
kind: Secret
metadata:
  name: switch-password
  namespace: openperouter-system
type: kubernetes.io/basic-auth
stringData:
  password: change-me
---
apiVersion: openpe.openperouter.github.io/v1alpha1
kind: Underlay
metadata:
  name: fabric
  namespace: openperouter-system
spec:
  asn: 65010
  interfaces:
    - type: NetworkDevice
      networkDevice:
        interfaceName: eth1
  neighbors:
    - interface: eth1
      type: external
      passwordSecret: switch-password
      bfd: {}
  tunnelEndpoint:
    cidrs: [100.65.0.0/24]
  gracefulRestart: {}
