import { ApiError } from '@/components/api/client';
import { Banner } from '@/components/ui/banner';

/** `title` says what did not happen. Without an answer from Portlight, that is not known. */
export function WriteError({ title, error }: { title: string; error: Error | null }) {
  const unanswered = error instanceof ApiError && error.code === 'unreachable';
  return (
    error && (
      <Banner tone="critical" title={unanswered ? 'This may or may not have gone through.' : title}>
        <span className="whitespace-pre-line">{error.message}</span>
        {unanswered && ' It is safe to try again.'}
      </Banner>
    )
  );
}
