apiVersion: virtualization.k8c.io/v1alpha1
kind: Subnet
metadata: { name: caches, namespace: acme-web }
spec:
  vpcRef: defualt
  cidrBlock: 10.20.2.0/24
