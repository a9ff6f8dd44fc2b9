'use client';
import { Plus, X } from 'lucide-react';
import { useId } from 'react';
import { Button } from '@/components/ui/button';
import { Input, Select } from '@/components/ui/input';
import { FINDING_KINDS, SEVERITIES } from '@/lib/model/finding';
import { MAX_MATCHERS, operatorOf, type Matcher } from '@/lib/model/silence';

const OPERATORS = [false, true].flatMap((isRegex) => [true, false].map((isEqual) => ({ isRegex, isEqual })));
const SUGGESTIONS = { name: ['kind', 'port', 'owner', 'node', 'severity'], kind: FINDING_KINDS, severity: SEVERITIES };

export const emptyMatcher = (name = ''): Matcher => ({ name, value: '', isRegex: false, isEqual: true });

export function MatcherFields({ matchers, onChange }: { matchers: Matcher[]; onChange: (next: Matcher[]) => void }) {
  const lists = useId();
  return (
    <fieldset className="flex min-w-0 flex-col gap-2">
      <legend className="mb-1 font-medium">Matchers</legend>
      {matchers.map((matcher, index) => {
        const set = (change?: Partial<Matcher>) => onChange(matchers.with(index, { ...matcher, ...change }));
        return (
          <div key={index} className="grid grid-cols-[2fr_3.75rem_3fr_auto] items-center gap-1.5 font-mono">
            <Input
              required
              aria-label={`Name ${index + 1}`}
              autoCapitalize="none"
              list={`${lists}-name`}
              value={matcher.name}
              onChange={(event) => set({ name: event.target.value })}
            />
            <Select
              aria-label={`Operator ${index + 1}`}
              className="[font-variant-ligatures:none]"
              value={operatorOf(matcher)}
              onChange={(event) => set(OPERATORS[event.target.selectedIndex])}
            >
              {OPERATORS.map(operatorOf).map((operator) => (
                <option key={operator}>{operator}</option>
              ))}
            </Select>
            <Input
              aria-label={`Value ${index + 1}`}
              autoCapitalize="none"
              list={`${lists}-${matcher.name}`}
              value={matcher.value}
              onChange={(event) => set({ value: event.target.value })}
            />
            <Button
              variant="ghost"
              size="icon"
              icon={X}
              aria-label={`Remove matcher ${index + 1}`}
              disabled={matchers.length === 1}
              onClick={() => onChange(matchers.toSpliced(index, 1))}
            />
          </div>
        );
      })}
      <Button
        size="sm"
        icon={Plus}
        className="self-start"
        disabled={matchers.length >= MAX_MATCHERS}
        onClick={() => onChange([...matchers, emptyMatcher()])}
      >
        Add matcher
      </Button>
      <p className="text-xs text-muted">
        A name is kind, port, owner, node, severity or a node label. =~ and !~ take a regular expression for the whole
        value.
      </p>
      {Object.entries(SUGGESTIONS).map(([name, values]) => (
        <datalist key={name} id={`${lists}-${name}`}>
          {values.map((value) => (
            <option key={value} value={value} />
          ))}
        </datalist>
      ))}
    </fieldset>
  );
}
