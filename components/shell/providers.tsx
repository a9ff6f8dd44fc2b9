'use client';
import { QueryClientProvider } from '@tanstack/react-query';
import { ThemeProvider } from 'next-themes';
import { Tooltip } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import { createQueryClient } from '@/components/api/query';
import { UrlState } from './url-state';
import { useNoFileDrop } from './use-no-file-drop';

export function Providers({ nonce, children }: { nonce?: string; children: ReactNode }) {
  const [client] = useState(createQueryClient);
  useNoFileDrop();
  return (
    <ThemeProvider attribute="class" storageKey="portlight.theme" nonce={nonce}>
      <UrlState>
        <QueryClientProvider client={client}>
          <Tooltip.Provider delayDuration={250}>{children}</Tooltip.Provider>
        </QueryClientProvider>
      </UrlState>
    </ThemeProvider>
  );
}
