import type { Metadata } from 'next';
import { ManualPage } from '@/components/help/manual-page';
import { Page } from '@/components/ui/page';
import findings from '@/docs/findings.md' with { type: 'text' };

export const metadata: Metadata = { title: 'Findings explained' };

export default function FindingsHelpPage() {
  return (
    <Page narrow>
      <ManualPage markdown={findings} />
    </Page>
  );
}
