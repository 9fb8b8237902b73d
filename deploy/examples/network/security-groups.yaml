# Anyone reaches the web servers on 443, and only they reach the database.
apiVersion: virtualization.k8c.io/v1alpha1
kind: SecurityGroup
metadata:
  name: frontend
spec:
  ingressRules:
    - { policy: allow, protocol: tcp, portRangeMin: 443, remoteType: address, remoteAddress: 0.0.0.0/0 }
  egressRules:
    - { policy: allow, protocol: tcp, portRangeMin: 5432, remoteType: securityGroup, remoteSecurityGroup: database }
---
apiVersion: virtualization.k8c.io/v1alpha1
kind: SecurityGroup
metadata:
  name: database
spec:
  allowSameGroupTraffic: true
  ingressRules:
    - { policy: allow, protocol: tcp, portRangeMin: 5432, remoteType: securityGroup, remoteSecurityGroup: frontend }
