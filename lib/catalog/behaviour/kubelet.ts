import type { Component } from '@/lib/catalog/component';
import { embeds } from '@/lib/catalog/default-ports';

/** kubelet, or a process such as k3s that has it inside. */
export const startsPods = (component: Component) => component.name === 'kubelet' || embeds(component, 'kubelet');
