/** Browsers give files without their folders, so several may have one name. The second `ss.txt` becomes `ss-2.txt`. */
export function distinctName(name: string, taken: ReadonlySet<string>): string {
  let distinct = name;
  for (let copy = 2; taken.has(distinct); copy++)
    distinct = name.replace(/(?<=.)(?:\.(?:tar|txt|log|json|ya?ml))?(?:\.[a-z]{2,6})?$|^$/i, `-${copy}$&`);
  return distinct;
}

/** The Import screen sends its text area under this name. */
export const PASTE_NAME = 'pasted.txt';
