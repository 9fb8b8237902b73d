apiVersion: kube-dc.com/v1
kind: Organization
metadata: { name: acme, namespace: acme }
spec:
  email: ops@acme.example
---
apiVersion: kube-dc.com/v1
kind: Project
metadata: { name: web, namespace: acme }
spec:
  cidrBlock: 10.20.0.0/24
