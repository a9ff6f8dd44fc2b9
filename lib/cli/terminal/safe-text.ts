/** Controls, line separators and the marks that reorder text. */
const UNSAFE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;
const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Text from a node or a cluster, made unable to move the cursor, retitle the window or forge a line. */
export const safeText = (text: string) =>
  text.replace(UNSAFE, (character) => (/[\t\n]/.test(character) ? ' ' : escaped(character)));

/** JSON.stringify escapes only the first 32 controls. */
export const safeJson = (value: unknown, indent = 2) =>
  `${JSON.stringify(value, null, indent).replace(/[\x7f-\x9f\p{Zl}\p{Zp}\p{Bidi_Control}]/gu, escaped)}\n`;
