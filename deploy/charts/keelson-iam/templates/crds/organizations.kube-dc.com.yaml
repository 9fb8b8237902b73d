# Written by `make generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: organizations.kube-dc.com
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: kube-dc.com
  scope: Namespaced
  names:
    kind: Organization
    listKind: OrganizationList
    plural: organizations
    singular: organization
    categories:
      - keelson
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type=='Ready')].status
        - name: Email
          type: string
          jsonPath: .spec.email
        - name: Reason
          type: string
          jsonPath: .status.conditions[?(@.type=='Ready')].reason
          priority: 1
        - name: Message
          type: string
          jsonPath: .status.conditions[?(@.type=='Ready')].message
          priority: 1
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          properties:
            apiVersion:
              type: string
            kind:
              type: string
            metadata:
              type: object
            spec:
              type: object
              properties:
                email:
                  type: string
                  minLength: 5
                  maxLength: 256
                  description: Whom to contact.
                description:
                  type: string
                  maxLength: 128
                  description: Who the tenant is.
              required:
                - email
            status:
              type: object
              properties:
                ready:
                  type: boolean
                  default: false
                  description: The same as the `Ready` condition.
                conditions:
                  type: array
                  items:
                    type: object
                    properties:
                      type:
                        type: string
                        maxLength: 316
                        description: What the condition is about.
                      status:
                        type: string
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                        description: Whether it holds.
                      reason:
                        type: string
                        minLength: 1
                        maxLength: 1024
                        description: The cause in one word, for programs.
                      message:
                        type: string
                        maxLength: 32768
                        description: The cause and the fix, for people.
                      lastTransitionTime:
                        type: string
                        format: date-time
                        description: When the status last changed.
                      observedGeneration:
                        type: integer
                        format: int64
                        minimum: 0
                        description: The generation that the condition describes.
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - lastTransitionTime
                  maxItems: 32
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                  description: The latest observations. `Ready` sums up the others.
                observedGeneration:
                  type: integer
                  format: int64
                  minimum: 0
                  description: The generation that the operator last acted on.
              description: What the operator observed.
          required:
            - spec
          description: A tenant. It lives in the namespace of its own name, with its Projects, and the group `<name>:org-admin` runs them.
          x-kubernetes-validations:
            - rule: oldSelf.hasValue() || self.metadata.name.size() <= 49
              message: "metadata.name must be at most 49 characters: <organization>-<project> may have 51 characters"
              optionalOldSelf: true
            - rule: "!self.metadata.name.contains('.')"
              message: "metadata.name must have no dots: it is part of a namespace's"
