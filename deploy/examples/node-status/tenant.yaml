# A tenant's VRF, with a BGP session to each host, and one segment for VMs on the host bridge br-hs-1010.
apiVersion: openpe.openperouter.github.io/v1alpha1
kind: L3VNI
metadata:
  name: acme
  namespace: openperouter-system
spec:
  vrf: acme
  vni: 1000
  hostsession:
    asn: 65010
    hostasn: 65011
    localcidr:
      ipv4: 10.250.0.0/22
---
apiVersion: openpe.openperouter.github.io/v1alpha1
kind: L2VNI
metadata:
  name: acme-web
  namespace: openperouter-system
spec:
  vrf: acme
  vni: 1010
  l2gatewayips: [10.10.0.1/24]
  hostmaster:
    type: linux-bridge
    linuxBridge:
      autoCreate: true
