# One zone in EVPN mode, with a reflector. For each further zone, repeat the router with its own zone, pool and uplink.
# The subnets `edge-management` and `reflectors`, and the NetworkAttachmentDefinition `uplink-a`, must exist.
apiVersion: routing.virtualization.k8c.io/v1alpha1
kind: EVPNRouteReflector
metadata:
  name: reflector
spec:
  asn: 65250
  subnet: reflectors
  ips: [10.60.12.10, 10.60.12.11]
  peerListenRanges: [10.60.8.0/22]
  azEdgeRouterSelector:
    matchLabels:
      fabric: evpn
---
apiVersion: routing.virtualization.k8c.io/v1alpha1
kind: AZEdgeRouter
metadata:
  name: zone-a
  labels:
    fabric: evpn
spec:
  asn: 65250
  zone: a
  managementSubnet: edge-management
  vlan:
    name: uplink-a
  vlanGateway: 192.0.2.1
  transitSubnet:
    cidr: 172.31.0.0/20
  vpcs:
    autoDiscovery: true
    labelSelector:
      matchLabels:
        virtualization.k8c.io/edge-router-attach: 'true'
    subnetLabelSelector:
      matchLabels:
        topology.kubernetes.io/zone: a
---
apiVersion: virtualization.k8c.io/v1alpha1
kind: VPC
metadata:
  name: shop
  labels:
    virtualization.k8c.io/edge-router-attach: 'true'
    virtualization.k8c.io/vni: '200'
spec: {}
---
apiVersion: virtualization.k8c.io/v1alpha1
kind: Subnet
metadata:
  name: shop-a
  labels:
    topology.kubernetes.io/zone: a
spec:
  vpcRef: shop
  cidrBlock: 10.0.1.0/24
