'use client';
import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import { useState, type MouseEvent } from 'react';
import { fetchFile } from '@/components/api/client';
import { Button } from './button';
import { Dialog } from './dialog';
import { Menu, MenuItem } from './menu';

type Link = { label: string; href: string; file?: string };

/** The browser's own download of a link shows nothing on the page when the server refuses it. */
async function save({ href, file }: Link) {
  const { blob, name } = await fetchFile(href);
  const link = Object.assign(document.createElement('a'), {
    href: URL.createObjectURL(blob),
    download: name ?? file ?? '',
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function ExportMenu({ links, size }: { links: Link[]; size?: 'sm' | 'md' }) {
  const { mutate, isPending, error, reset } = useMutation({ mutationFn: save });
  const [open, setOpen] = useState(false);

  function start(event: MouseEvent, link: Link) {
    event.preventDefault();
    setOpen(false);
    mutate(link);
  }

  return (
    <>
      <Menu
        open={open}
        onOpenChange={setOpen}
        trigger={
          <Button size={size} icon={Download}>
            {isPending ? 'Exporting…' : 'Export'}
          </Button>
        }
      >
        {links.map((link) => (
          <MenuItem key={link.label}>
            <a href={link.href} download={link.file ?? ''} onClick={(event) => start(event, link)}>
              {link.label}
            </a>
          </MenuItem>
        ))}
      </Menu>
      <Dialog open={!!error} onOpenChange={reset} title="Nothing was exported" description={error?.message} />
    </>
  );
}
