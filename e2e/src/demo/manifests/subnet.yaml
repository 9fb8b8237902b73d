apiVersion: virtualization.k8c.io/v1alpha1
kind: Subnet
metadata: { name: databases, namespace: acme-web }
spec:
  vpcRef: default
  cidrBlock: 10.20.1.0/24
