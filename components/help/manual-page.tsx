import { Children, isValidElement, type ReactNode } from 'react';
import Markdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';

const textOf = (node: ReactNode): string =>
  Children.toArray(node)
    .map((child) => (isValidElement<{ children?: ReactNode }>(child) ? textOf(child.props.children) : String(child)))
    .join('');

/** As on GitHub, so that a link within the page works in both places. */
const anchorOf = (heading: ReactNode) =>
  textOf(heading)
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-');

const HEADING = 'scroll-mt-16 font-semibold tracking-tight target:text-accent [&>code]:bg-transparent [&>code]:p-0';

const COMPONENTS: Components = {
  h1: ({ children }) => <h1 className="text-xl font-semibold tracking-tight">{children}</h1>,
  h2: ({ children }) => (
    <h2 id={anchorOf(children)} className={`${HEADING} mt-4 border-t pt-6 text-lg`}>
      {children}
    </h2>
  ),
  h3: ({ children }) => (
    <h3 id={anchorOf(children)} className={`${HEADING} mt-3 text-base`}>
      {children}
    </h3>
  ),
  // The manual's other pages are not served, so a link to one stays as its text.
  a: ({ href = '', children }) =>
    /^(#|https?:)/.test(href) ? (
      <a href={href} rel="noreferrer" className="link">
        {children}
      </a>
    ) : (
      children
    ),
  ul: ({ children }) => <ul className="list-disc space-y-1 pl-5 marker:text-faint">{children}</ul>,
  ol: ({ children }) => <ol className="list-decimal space-y-1 pl-5">{children}</ol>,
  strong: ({ children }) => <strong className="font-semibold">{children}</strong>,
  code: ({ children }) => <code className="rounded bg-ink/6 px-1 py-px text-[0.92em]">{children}</code>,
  pre: ({ children }) => (
    <pre className="rounded-md border bg-subtle px-3 py-2 whitespace-pre-wrap wrap-anywhere *:bg-transparent *:p-0">
      {children}
    </pre>
  ),
  table: ({ children }) => (
    <div tabIndex={0} className="overflow-x-auto rounded-lg border bg-surface">
      <table className="w-full text-left text-sm max-md:stacked max-md:[&_tr]:border-t">{children}</table>
    </div>
  ),
  th: ({ children }) => <th className="h-8 px-3 text-xs font-medium text-muted">{children}</th>,
  td: ({ children }) => (
    <td className="px-3 py-1.5 align-top max-md:last:basis-full max-md:last:text-muted md:border-t [&_a]:whitespace-nowrap">
      {children}
    </td>
  ),
};

/** A page of docs/, in the interface's own type. */
export function ManualPage({ markdown }: { markdown: string }) {
  return (
    <article className="flex min-w-0 flex-col gap-3 text-[0.875rem]/6 wrap-break-word">
      <Markdown remarkPlugins={[remarkGfm]} components={COMPONENTS}>
        {markdown}
      </Markdown>
    </article>
  );
}
