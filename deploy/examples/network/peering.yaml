# Two VPCs that reach each other. Each declares the peering and a route to the other.
apiVersion: virtualization.k8c.io/v1alpha1
kind: VPC
metadata:
  name: blue
spec:
  vpcPeerings:
    - { remoteVpcRef: green, localConnectIP: 169.254.0.1/30 }
  staticRoutes:
    - { cidr: 10.32.0.0/16, nextHopIP: 169.254.0.2 }
---
apiVersion: virtualization.k8c.io/v1alpha1
kind: VPC
metadata:
  name: green
spec:
  vpcPeerings:
    - { remoteVpcRef: blue, localConnectIP: 169.254.0.2/30 }
  staticRoutes:
    - { cidr: 10.31.0.0/16, nextHopIP: 169.254.0.1 }
---
apiVersion: virtualization.k8c.io/v1alpha1
kind: Subnet
metadata:
  name: blue-apps
spec:
  vpcRef: blue
  cidrBlock: 10.31.0.0/24,fd00:31::/64
---
apiVersion: virtualization.k8c.io/v1alpha1
kind: Subnet
metadata:
  name: green-apps
spec:
  vpcRef: green
  cidrBlock: 10.32.0.0/24
  excludeIPs: [10.32.0.2..10.32.0.20]
