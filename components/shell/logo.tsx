/** A matrix in which one port lights up. public/icon.svg is the same drawing. */
export function Logo() {
  return (
    <svg aria-hidden viewBox="0 0 24 24" className="size-6 shrink-0">
      <rect width="24" height="24" rx="6" className="fill-ink dark:fill-line-strong" />
      <g fill="#8a929e">
        <circle cx="8" cy="8" r="2" />
        <circle cx="8" cy="16" r="2" />
        <circle cx="16" cy="16" r="2" />
      </g>
      <circle cx="16" cy="8" r="3.4" fill="#ffb224" />
    </svg>
  );
}
