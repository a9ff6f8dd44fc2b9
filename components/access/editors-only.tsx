'use client';
import type { ReactNode } from 'react';
import { useCanEdit } from './use-can-edit';

type Props = { cluster?: string; otherwise?: ReactNode; children: ReactNode };

export function EditorsOnly({ cluster, otherwise, children }: Props) {
  return useCanEdit(cluster) ? children : otherwise;
}
