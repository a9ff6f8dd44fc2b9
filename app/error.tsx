'use client';
import { Button } from '@/components/ui/button';
import { ErrorState } from '@/components/ui/empty-state';
import { Page } from '@/components/ui/page';

export default function ErrorPage({ error }: { error: Error }) {
  return (
    <Page>
      {/* A reload also cures the commonest cause: a tab that outlived an upgrade of the server. */}
      <ErrorState
        title="This page could not be drawn"
        action={<Button onClick={() => location.reload()}>Reload</Button>}
      >
        {error.message}
      </ErrorState>
    </Page>
  );
}
