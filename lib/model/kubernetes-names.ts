export const API_GROUP = 'portlight.dev';
export const API_VERSION = `${API_GROUP}/v1alpha1`;
export const SOCKET_TABLES_PATH = `/apis/${API_VERSION}/sockettables`;

export const leasesPath = (namespace: string) =>
  `/apis/coordination.k8s.io/v1/namespaces/${encodeURIComponent(namespace)}/leases`;
/** The reporter of the Events that Portlight writes. */
export const EVENT_SOURCE = 'portlight';
