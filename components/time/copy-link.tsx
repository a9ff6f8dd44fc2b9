'use client';
import { Link2 } from 'lucide-react';
import { withParams } from '@/components/api/url';
import { CopyButton } from '@/components/ui/copy-button';
import { useAt } from './at';

/** Copies the page's URL, which holds its filters and selection, pinned to `asOf`. An import or an incident never changes, and needs none. */
export function CopyLink({ asOf }: { asOf?: string }) {
  const [at, setAt] = useAt();

  async function link() {
    // A filter applies itself on blur, and a tap on a button does not blur it in every browser.
    if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
    // Changes reach the address bar a moment later. This one changes nothing, and resolves with all of them.
    const query = await setAt(at, { history: 'replace' });
    return location.origin + withParams(`${location.pathname}?${query}${location.hash}`, asOf ? { at: asOf } : {});
  }

  return <CopyButton text={link} label="Copy link" icon={Link2} labelled />;
}
