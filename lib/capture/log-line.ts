import { parseBindError } from '@/lib/objects/bind-error';
import { parseLogPrefix } from '@/lib/objects/log-prefix';
import type { Capture, Place } from './capture';

/** klog, logfmt, JSON, a dated line, and the journal's own remarks. */
const LOG =
  /^(?:[IWEF]\d{4} \d\d:|(?:ts|time|level)=|\{"(?:ts|time|level|msg)"|\[?\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:|-- (?:Logs|Journal|Boot|No entries))/;
const PORTLESS = /address (?:already )?in use|EADDRINUSE|cannot bind socket|BindException/i;

/** Reads a line if it is a log's. Only a bind error is kept of it. */
export function readLogLine(text: string, around: Place, capture: Capture): boolean {
  const error = parseBindError(text);
  const { host } = parseLogPrefix(text);
  if (host) capture.logHosts.add(host);
  if (error) {
    const pod = error.pod ?? around.pod;
    const place: Place = host && host !== 'localhost' ? { host } : { ...around, pod };
    capture.errors.push({ place, error: { ...error, pod: place.pod, source: 'log', count: 1 } });
    return true;
  }
  const quiet = (host !== undefined || LOG.test(text)) && !isUnreadBindError(text);
  if (quiet) capture.quietLines++;
  return quiet;
}

export const isUnreadBindError = (text: string) => PORTLESS.test(text);
