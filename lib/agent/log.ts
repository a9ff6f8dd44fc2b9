export type Log = (level: 'info' | 'warn' | 'error', msg: string, fields?: object) => void;

/** One JSON object a line. A logging library would cost each node several megabytes. */
export const jsonLog =
  (always: object): Log =>
  (level, msg, fields) =>
    void process.stdout.write(`${JSON.stringify({ level, time: new Date(), ...always, ...fields, msg })}\n`);
