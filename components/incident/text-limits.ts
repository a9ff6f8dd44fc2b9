// Those of lib/model/incident.ts, whose schemas would bring zod into the browser.
export const MAX_TITLE_LENGTH = 200;
export const MAX_NOTE_LENGTH = 20_000;
