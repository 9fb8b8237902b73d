# A certificate authority for OVN alone: whoever holds a certificate from it may write both databases.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: ovn-root
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: ovn-ca
spec:
  isCA: true
  commonName: ovn-ca
  secretName: ovn-ca
  duration: 87600h
  privateKey: { algorithm: ECDSA, size: 256, rotationPolicy: Never }
  issuerRef: { name: ovn-root, kind: Issuer }
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: ovn-ca
spec:
  ca:
    secretName: ovn-ca
