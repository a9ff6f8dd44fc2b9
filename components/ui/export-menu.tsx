import { Download } from 'lucide-react';
import { Button } from './button';
import { Menu, MenuItem } from './menu';

type Props = { links: { label: string; href: string; file?: string }[]; size?: 'sm' | 'md' };

export function ExportMenu({ links, size }: Props) {
  return (
    <Menu
      trigger={
        <Button size={size} icon={Download}>
          Export
        </Button>
      }
    >
      {links.map(({ label, href, file = '' }) => (
        <MenuItem key={label}>
          <a href={href} download={file}>
            {label}
          </a>
        </MenuItem>
      ))}
    </Menu>
  );
}
