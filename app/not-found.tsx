import { SearchX } from 'lucide-react';
import { buttonClass } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';
import { Link } from '@/components/ui/link';
import { Page } from '@/components/ui/page';

export default function NotFound() {
  const home = (
    <Link href="/" className={buttonClass()}>
      Go to the fleet
    </Link>
  );
  return (
    <Page>
      <EmptyState icon={SearchX} title="There is no such page" action={home}>
        The link may have been cut short on its way here.
      </EmptyState>
    </Page>
  );
}
