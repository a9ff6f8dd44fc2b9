import { BookOpen, CircleUser, Ellipsis, LogOut, Monitor, Moon, ScrollText, Sun } from 'lucide-react';
import { useTheme } from 'next-themes';
import { useRef } from 'react';
import { ViewerBadge } from '@/components/access/viewer-badge';
import { useSession } from '@/components/api/query';
import { hrefOf } from '@/components/api/url';
import { setZone, useZone } from '@/components/time/zone';
import { Button } from '@/components/ui/button';
import { Link } from '@/components/ui/link';
import { Menu, MenuItem, MenuLabel } from '@/components/ui/menu';
import { Tooltip } from '@/components/ui/tooltip';
import { forgetDrafts } from '@/components/write/drafts';

export function ZoneToggle() {
  const utc = useZone() === 'utc';
  return (
    <Tooltip content={utc ? 'Show times in your own zone' : 'Show times in UTC'}>
      <Button variant="ghost" size="sm" className="w-12" onClick={() => setZone(utc ? 'local' : 'utc')}>
        <span className="sr-only">Time zone: </span>
        {utc ? 'UTC' : 'Local'}
      </Button>
    </Tooltip>
  );
}

export function ThemeToggle() {
  const { resolvedTheme, setTheme } = useTheme();
  return (
    <Tooltip content="Switch between light and dark">
      <Button
        variant="ghost"
        size="icon"
        aria-label="Switch theme"
        onClick={() => setTheme(resolvedTheme === 'dark' ? 'light' : 'dark')}
      >
        {/* The server does not know the theme, so CSS picks the icon. */}
        <Sun aria-hidden className="dark:hidden" />
        <Moon aria-hidden className="not-dark:hidden" />
      </Button>
    </Tooltip>
  );
}

export function AccountMenu() {
  const session = useSession().data;
  const { theme, setTheme } = useTheme();
  // Outside the menu, which unmounts on a click before a form in it could be sent.
  const signOut = useRef<HTMLFormElement>(null);
  const user = session?.user;
  // Behind an authenticating proxy, the session is the proxy's to end.
  const ownSession = session?.auth === 'token' || session?.auth === 'oidc';
  return (
    <>
      <form ref={signOut} method="post" action={hrefOf('/auth/sign-out')} onSubmit={forgetDrafts} hidden />
      <ViewerBadge />
      <Menu
        trigger={
          <Button
            variant="ghost"
            size="sm"
            icon={user ? CircleUser : Ellipsis}
            aria-label={user ? `Account: ${user}` : 'More'}
          >
            {user && <span className="max-w-40 truncate max-lg:hidden">{user}</span>}
          </Button>
        }
      >
        {user && <MenuLabel>Signed in as {user}</MenuLabel>}
        <MenuItem>
          <Link href="/activity">
            <ScrollText aria-hidden className="size-4 text-muted" />
            Activity
          </Link>
        </MenuItem>
        <MenuItem>
          <Link href="/help/findings">
            <BookOpen aria-hidden className="size-4 text-muted" />
            What findings mean
          </Link>
        </MenuItem>
        {theme !== 'system' && (
          <MenuItem>
            <button type="button" onClick={() => setTheme('system')}>
              <Monitor aria-hidden className="size-4 text-muted" />
              Follow the system’s theme
            </button>
          </MenuItem>
        )}
        {ownSession && (
          <MenuItem>
            <button type="button" onClick={() => signOut.current?.requestSubmit()}>
              <LogOut aria-hidden className="size-4 text-muted" />
              Sign out
            </button>
          </MenuItem>
        )}
        {session && <MenuLabel>Portlight {session.version}</MenuLabel>}
      </Menu>
    </>
  );
}
