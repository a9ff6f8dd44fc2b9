'use client';
import { BellOff, Plus } from 'lucide-react';
import { useState } from 'react';
import { useCanEdit } from '@/components/access/use-can-edit';
import { Loaded } from '@/components/api/loaded';
import { isImport, useApi } from '@/components/api/query';
import { withParams } from '@/components/api/url';
import { ClusterCrumb } from '@/components/shell/cluster-crumb';
import { Dialog, type DialogControl } from '@/components/ui/dialog';
import { DialogButton } from '@/components/ui/dialog-host';
import { EmptyState } from '@/components/ui/empty-state';
import { Link } from '@/components/ui/link';
import { Page, PageHeader } from '@/components/ui/page';
import { Card } from '@/components/ui/section';
import { silencesPath } from '@/lib/model/paths';
import { emptyMatcher, MatcherFields } from './matcher-fields';
import { SilenceForm } from './silence-form';
import { SilenceRow } from './silence-row';

const POLL_MS = 2000;

export function SilencesScreen({ cluster }: { cluster: string }) {
  const query = useApi(silencesPath(cluster), { poll: POLL_MS });
  const create = useCanEdit(cluster) && !isImport(cluster) && (
    <DialogButton
      variant="primary"
      icon={Plus}
      dialogId="new-silence"
      dialog={(control) => <NewSilenceDialog cluster={cluster} control={control} />}
    >
      New silence
    </DialogButton>
  );
  return (
    <Page>
      <PageHeader title="Silences" above={<ClusterCrumb cluster={cluster}>Silences</ClusterCrumb>} actions={create}>
        In force now, newest first. A silenced finding stays counted and viewable, and does not alert.
        <Link href={withParams('/activity', { cluster })} className="link">
          Earlier and lifted ones
        </Link>
      </PageHeader>
      <Loaded query={query}>
        {({ silences }) => (
          <Card>
            {silences.length === 0 && (
              <EmptyState icon={BellOff} title="No silences">
                Choose “Silence” on a finding, or “New silence” to match by kind, port, owner or node label.
              </EmptyState>
            )}
            <ul aria-label="Silences" className="divide-y">
              {silences.toReversed().map((silence) => (
                <SilenceRow key={silence.id} cluster={cluster} silence={silence} />
              ))}
            </ul>
          </Card>
        )}
      </Loaded>
    </Page>
  );
}

function NewSilenceDialog({ cluster, control }: { cluster: string; control: DialogControl }) {
  const [matchers, setMatchers] = useState([emptyMatcher('kind')]);
  function onDone() {
    control.onOpenChange(false);
    setMatchers([emptyMatcher('kind')]);
  }
  return (
    <Dialog
      {...control}
      title="New silence"
      description="It covers every finding that all the matchers match, also on nodes that join later."
    >
      <SilenceForm cluster={cluster} scope={{ matchers }} onDone={onDone}>
        <MatcherFields matchers={matchers} onChange={setMatchers} />
      </SilenceForm>
    </Dialog>
  );
}
