// The API groups that hold the kinds of more than one operator.

export const VIRTUALIZATION = { group: 'virtualization.k8c.io', version: 'v1alpha1' } as const;
export const KUBE_DC = { group: 'kube-dc.com', version: 'v1' } as const;
