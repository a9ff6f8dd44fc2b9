import { z } from 'zod';
import { PROTOCOLS } from './port';

export const protocolSchema = z.enum(PROTOCOLS);
export const portNumberSchema = z.int().min(0).max(65535);
export const portSchema = z.object({ protocol: protocolSchema, port: portNumberSchema });
export const portRangeSchema = z.object({ from: portNumberSchema, to: portNumberSchema });
export const labelsSchema = z.record(z.string(), z.string());

/** RFC 3339. Portlight itself writes UTC with milliseconds. */
export const timeSchema = z.iso.datetime({
  offset: true,
  error: 'expected an RFC 3339 time such as 2026-03-02T09:30:00Z',
});
export const toTime = (epochMs: number) => new Date(epochMs).toISOString();
