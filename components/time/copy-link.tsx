'use client';
import { Link2 } from 'lucide-react';
import { withParams } from '@/components/api/url';
import { CopyButton } from '@/components/ui/copy-button';

/** Copies the page's URL, which holds its filters and selection, pinned to `asOf`. An import or an incident never changes, and needs none. */
export function CopyLink({ asOf }: { asOf?: string }) {
  const link = () => location.origin + withParams(location.href, asOf ? { at: asOf } : {});
  return <CopyButton text={link} label="Copy link" icon={Link2} labelled />;
}
