/** The owner of a VPC sets this to "true" to let routers of other namespaces attach it and route its traffic. */
export const ATTACH_LABEL = 'virtualization.k8c.io/edge-router-attach';
/** On a VPC: its EVPN VNI. */
export const VNI_LABEL = 'virtualization.k8c.io/vni';
/** Starts each routing annotation of a VPC. */
export const ANNOTATION_PREFIX = 'az-edge-router.virtualization.k8c.io/';
