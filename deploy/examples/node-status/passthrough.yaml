# Lets a BGP speaker on each ingress node announce addresses to the fabric itself.
apiVersion: openpe.openperouter.github.io/v1alpha1
kind: L3Passthrough
metadata:
  name: ingress
  namespace: openperouter-system
spec:
  nodeSelector:
    matchLabels:
      node-role.kubernetes.io/ingress: ''
  hostsession:
    asn: 65010
    hostasn: 65012
    localcidr:
      ipv4: 10.251.0.0/24
