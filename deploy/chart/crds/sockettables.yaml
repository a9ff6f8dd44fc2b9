apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: sockettables.portlight.dev
spec:
  group: portlight.dev
  scope: Cluster
  names:
    kind: SocketTable
    listKind: SocketTableList
    plural: sockettables
    singular: sockettable
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - name: Agent
          type: string
          jsonPath: .spec.agentVersion
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          description: The sockets of one node and their owners, as its Portlight agent last saw them. Named after the Node.
          type: object
          # Helm never upgrades a CRD, so this one must accept whatever a later agent sends. The server validates.
          x-kubernetes-preserve-unknown-fields: true
          properties:
            spec:
              description: Listeners, instances of known components, probe results, port ranges and addresses.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              # One entry in managedFields, instead of one for every field.
              x-kubernetes-map-type: atomic
