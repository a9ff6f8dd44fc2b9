export type Tone = 'neutral' | 'critical' | 'warning' | 'accent' | 'ok' | 'past';

export const TONE_TEXT: Record<Tone, string> = {
  neutral: 'text-muted',
  critical: 'text-critical',
  warning: 'text-warning',
  accent: 'text-accent',
  ok: 'text-ok',
  past: 'text-past',
};

export const TONE_FILL: Record<Tone, string> = {
  neutral: 'bg-ink/5',
  critical: 'bg-critical-soft',
  warning: 'bg-warning-soft',
  accent: 'bg-accent-soft',
  ok: 'bg-ok-soft',
  past: 'bg-past-soft',
};
