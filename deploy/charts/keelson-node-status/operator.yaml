# Written by `make generate`. Do not edit. The library chart reads it.
name: node-status
settings:
  - value: configNamespaces
    flag: --config-namespaces
servesWebhooks: false
webhooks: []
rules:
  operator:
    cluster:
      - apiGroups:
          - ""
        resources:
          - events
        verbs:
          - create
          - patch
      - apiGroups:
          - ""
        resources:
          - nodes
        verbs:
          - get
          - list
          - patch
          - watch
      - apiGroups:
          - ""
        resources:
          - nodes/finalizers
        verbs:
          - update
      - apiGroups:
          - openpe.openperouter.github.io
        resources:
          - l2vnis
          - l3passthroughs
          - l3vnis
          - underlays
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - openpe.openperouter.github.io
        resources:
          - l2vnis/status
          - l3passthroughs/status
          - l3vnis/status
          - underlays/status
        verbs:
          - patch
      - apiGroups:
          - openpe.openperouter.github.io
        resources:
          - routernodeconfigurationstatuses
        verbs:
          - create
          - delete
          - get
          - list
          - patch
          - watch
    namespace:
      - apiGroups:
          - ""
        resources:
          - events
        verbs:
          - create
          - patch
      - apiGroups:
          - coordination.k8s.io
        resources:
          - leases
        resourceNames:
          - keelson-node-status
        verbs:
          - get
          - update
      - apiGroups:
          - coordination.k8s.io
        resources:
          - leases
        verbs:
          - create
          - get
          - list
          - watch
      - apiGroups:
          - openpe.openperouter.github.io
        resources:
          - routernodeconfigurationstatuses
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - openpe.openperouter.github.io
        resources:
          - routernodeconfigurationstatuses/status
        verbs:
          - patch
  agent:
    cluster:
      - apiGroups:
          - ""
        resources:
          - nodes
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - openpe.openperouter.github.io
        resources:
          - l2vnis
          - l3passthroughs
          - l3vnis
          - underlays
        verbs:
          - get
          - list
          - watch
    namespace:
      - apiGroups:
          - ""
        resources:
          - events
        verbs:
          - create
          - patch
      - apiGroups:
          - ""
        resources:
          - secrets
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - coordination.k8s.io
        resources:
          - leases
        verbs:
          - create
          - patch
      - apiGroups:
          - openpe.openperouter.github.io
        resources:
          - routernodeconfigurationstatuses
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - openpe.openperouter.github.io
        resources:
          - routernodeconfigurationstatuses/status
        verbs:
          - patch
