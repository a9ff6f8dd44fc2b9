import { useApi } from '@/components/api/query';
import { Banner } from '@/components/ui/banner';
import { plural } from '@/lib/model/count';
import type { Import } from '@/lib/model/import';
import { importPath } from './recent-imports';

/** Beside the headline, so that "no faults" is never read without the errors that are in no finding. */
export function SetAsideBanner({ id }: { id: string }) {
  const setAside = useApi<Import>(importPath(id)).data?.report.setAside;
  if (!setAside?.length) return null;
  return (
    <Banner tone="warning" title={`The input has ${plural(setAside.length, 'bind error')} that no finding explains.`}>
      Each is listed with its reason at the end of this page.
    </Banner>
  );
}
