# Lets the VPCs `shop` and `services` reach each other. Replies need a route too, so each imports the other's target.
apiVersion: routing.virtualization.k8c.io/v1alpha1
kind: EVPNPolicy
metadata:
  name: services
spec:
  vni: 100
  rd: '65250:100'
  importRTs: ['65250:100', '65250:200']
  targets:
    - azEdgeRouterRef: { name: zone-a, vpc: services }
---
apiVersion: routing.virtualization.k8c.io/v1alpha1
kind: EVPNPolicy
metadata:
  name: shop
spec:
  vni: 200
  rd: '65250:200'
  importRTs: ['65250:200', '65250:100']
  targets:
    - azEdgeRouterRef: { name: zone-a, vpc: shop }
