import type { Metadata } from 'next';
import { EditorsOnly } from '@/components/access/editors-only';
import { CommandsToCollect } from '@/components/import/commands-to-collect';
import { ImportForm } from '@/components/import/import-form';
import { RecentImports } from '@/components/import/recent-imports';
import { Banner } from '@/components/ui/banner';
import { Page, PageHeader } from '@/components/ui/page';

export const metadata: Metadata = { title: 'Import' };

const forViewers = (
  <Banner title="Only an editor can import, since an import is stored.">
    <code>portlight diagnose</code> gives the same diagnosis on your own machine.
  </Banner>
);

export default function ImportPage() {
  return (
    <Page>
      <PageHeader title="Import">
        Diagnose a node from what you collected on it, even where no agent runs and kubelet is down.
      </PageHeader>
      <div className="grid items-start gap-x-8 gap-y-5 lg:grid-cols-[minmax(0,1fr)_24rem]">
        <EditorsOnly otherwise={forViewers}>
          <ImportForm />
        </EditorsOnly>
        <div className="min-w-0 lg:row-span-2">
          <CommandsToCollect />
        </div>
        <RecentImports />
      </div>
    </Page>
  );
}
