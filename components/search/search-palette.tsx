'use client';
import { Command } from 'cmdk';
import {
  Bookmark,
  Box,
  Cog,
  EthernetPort,
  Layers,
  MapPin,
  MoveHorizontal,
  Search,
  Server,
  Terminal,
  Waypoints,
} from 'lucide-react';
import { useParams } from 'next/navigation';
import { useEffect, useEffectEvent, useState, type KeyboardEvent } from 'react';
import { isImport, useApi, useClusters } from '@/components/api/query';
import { Badge } from '@/components/ui/badge';
import { useRouter } from '@/components/ui/link';
import { LongName } from '@/components/ui/long-name';
import type { SearchResult } from '@/lib/model/inventory';
import { UnseenClusters } from './unseen-clusters';
import { useSettled } from './use-settled';

const TYPES = {
  port: { heading: 'Ports', icon: EthernetPort },
  range: { heading: 'Port ranges', icon: MoveHorizontal },
  address: { heading: 'Node addresses', icon: MapPin },
  service: { heading: 'Services', icon: Waypoints },
  node: { heading: 'Nodes', icon: Server },
  process: { heading: 'Processes', icon: Terminal },
  pod: { heading: 'Pods', icon: Box },
  unit: { heading: 'Units', icon: Cog },
  fact: { heading: 'Versions, images and ids', icon: Layers },
  incident: { heading: 'Incidents', icon: Bookmark },
} satisfies Record<SearchResult['type'], object>;

const HINT =
  'Find a port (10256, udp/53), a range (30000-32767), a node or its address, a process, unit, Service, pod, image, kernel or incident.';

export function SearchPalette({ onDone }: { onDone: () => void }) {
  const router = useRouter();
  const { cluster = '' } = useParams<{ cluster?: string }>();
  const [text, setText] = useState('');
  const [impatient, setImpatient] = useState(false);
  const q = useSettled(text.trim());
  const search = useApi('/search', {
    params: { q, cluster },
    enabled: !!q,
    keepPrevious: true,
  });
  const clusters = useClusters().data?.clusters ?? [];
  const results = (q && !search.error && search.data?.results) || [];
  const current = q === text.trim() && !search.isPlaceholderData && !search.isLoading;
  const types = [...new Set(results.map(({ type }) => type))];

  function status() {
    if (!text.trim()) return HINT;
    if (search.error) return `The search failed. ${search.error.message}`;
    if (!current) return 'Searching…';
    return `Nothing matches “${q}”.${isImport(cluster) ? ' Imports are not searched: use this one’s filters.' : ''}`;
  }

  function open({ url }: SearchResult) {
    router.push(url);
    onDone();
  }

  // While the list still answers an earlier text, Enter waits for the right answer and then opens its first result.
  function deferEnter(event: KeyboardEvent) {
    if (event.key !== 'Enter' || current) return;
    event.preventDefault();
    setImpatient(true);
  }
  const awaited = impatient && current ? results[0] : undefined;
  const openAwaited = useEffectEvent(open);
  useEffect(() => {
    if (awaited) openAwaited(awaited);
  }, [awaited]);

  function edit(typed: string) {
    setText(typed);
    setImpatient(false);
  }

  return (
    <Command label="Search every cluster" shouldFilter={false} vimBindings={false} loop onKeyDown={deferEnter}>
      <div className="flex items-center gap-2.5 border-b px-4">
        <Search aria-hidden className="size-4 shrink-0 text-muted" />
        <Command.Input
          value={text}
          onValueChange={edit}
          maxLength={200}
          placeholder="Search every cluster"
          className="h-12 min-w-0 flex-1 text-base outline-none placeholder:text-muted"
        />
      </div>
      <UnseenClusters clusters={clusters} />
      <p role="status" className={results.length ? 'sr-only' : 'px-6 py-8 text-center text-muted wrap-anywhere'}>
        {results.length ? `Results: ${results.length}` : status()}
      </p>
      <Command.List aria-busy={!current} className="max-h-[60vh] scroll-py-8 overflow-y-auto">
        {types.map((type) => (
          <Command.Group
            key={type}
            heading={<span className="block px-2.5 py-1 text-xs text-muted">{TYPES[type].heading}</span>}
            className="p-1.5"
          >
            {results
              .filter((result) => result.type === type)
              .map((result, index) => (
                <Item key={index + result.url} result={result} showCluster={clusters.length > 1} onSelect={open} />
              ))}
          </Command.Group>
        ))}
      </Command.List>
      <p className="border-t bg-subtle px-4 py-1.5 text-xs text-muted max-sm:hidden">
        ↑ ↓ to choose · Enter to open · Esc to close
      </p>
    </Command>
  );
}

type ItemProps = { result: SearchResult; showCluster: boolean; onSelect: (result: SearchResult) => void };

function Item({ result, showCluster, onSelect }: ItemProps) {
  const { type, label, detail, cluster, url } = result;
  const Icon = TYPES[type].icon;
  return (
    <Command.Item
      value={`${type} ${label} ${url}`}
      onSelect={() => onSelect(result)}
      className="flex cursor-pointer items-center gap-2.5 rounded-md px-2.5 py-1.5 data-[selected=true]:bg-accent-soft"
    >
      <Icon aria-hidden className="size-4 shrink-0 text-muted" />
      <div className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2.5">
        <LongName name={label} className="max-w-full font-medium max-sm:w-full" />
        <div className="flex min-w-0 flex-[1_1_12rem] items-center justify-between gap-2.5">
          <span className="min-w-0 text-muted wrap-anywhere">{detail}</span>
          {showCluster && (
            <Badge className="max-w-3/5">
              <LongName name={cluster} />
            </Badge>
          )}
        </div>
      </div>
    </Command.Item>
  );
}
