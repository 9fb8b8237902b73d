# A private network that reaches the outside, and takes SSH, through one public address.
apiVersion: virtualization.k8c.io/v1alpha1
kind: VPC
metadata:
  name: office
spec: {}
---
apiVersion: virtualization.k8c.io/v1alpha1
kind: Subnet
metadata:
  name: desks
spec:
  vpcRef: office
  cidrBlock: 10.20.0.0/24
---
apiVersion: virtualization.k8c.io/v1alpha1
kind: ElasticIP
metadata:
  name: office-public
spec:
  natGatewayRef: office-gateway
---
apiVersion: virtualization.k8c.io/v1alpha1
kind: NATGateway
metadata:
  name: office-gateway
spec:
  vpcRef: office
  subnetRef: desks
  snatRules:
    - { cidr: 10.20.0.0/24, eipRef: office-public }
  dnatRules:
    - { externalPort: '2222', internalIP: 10.20.0.10, internalPort: '22', eipRef: office-public }
