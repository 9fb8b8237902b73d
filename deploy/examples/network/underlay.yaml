# VLAN 120 on each node's eth1. Kube-OVN moves that NIC, with its addresses, onto a bridge.
apiVersion: virtualization.k8c.io/v1alpha1
kind: UnderlaySubnet
metadata:
  name: storage
spec:
  defaultInterface: eth1
  vlanID: 120
  cidrBlock: 10.120.0.0/24
  gateway: 10.120.0.254
  excludeIPs: [10.120.0.1..10.120.0.49]
