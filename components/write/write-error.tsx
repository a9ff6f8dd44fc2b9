import { Banner } from '@/components/ui/banner';

export function WriteError({ title, error }: { title: string; error: Error | null }) {
  return (
    error && (
      <Banner tone="critical" title={title}>
        {error.message}
      </Banner>
    )
  );
}
