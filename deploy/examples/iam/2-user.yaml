# Apply it in the operator's namespace. With the webhook, the first sign-in makes it instead.
apiVersion: virtualization.k8c.io/v1alpha1
kind: User
metadata:
  name: on-call
spec:
  sub: 6f1c0a52-on-call
  email: on-call@acme.example
