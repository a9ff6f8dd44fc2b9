import { CLOUD } from './built-in/cloud';
import { DISTRIBUTIONS } from './built-in/distributions';
import { HOST } from './built-in/host';
import { INGRESS } from './built-in/ingress';
import { KUBERNETES } from './built-in/kubernetes';
import { MONITORING } from './built-in/monitoring';
import { NETWORK } from './built-in/network';
import { OPENSHIFT } from './built-in/openshift';
import { POD_NETWORK } from './built-in/pod-network';
import { STORAGE } from './built-in/storage';
import type { Component } from './component';

/**
 * Default ports. All are configurable, so a component that listens elsewhere is not at fault. Of several components on
 * one port, the first names a socket whose owner is unknown.
 */
export const COMPONENTS: Component[] = [
  ...KUBERNETES,
  ...NETWORK,
  ...POD_NETWORK,
  ...MONITORING,
  ...INGRESS,
  ...CLOUD,
  ...STORAGE,
  ...DISTRIBUTIONS,
  ...OPENSHIFT,
  ...HOST,
];
