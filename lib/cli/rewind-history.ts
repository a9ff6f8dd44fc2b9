import { Command } from 'commander';
import { plural } from '@/lib/model/count';
import { InputError } from '@/lib/model/input-error';

export const rewindHistoryCommand = new Command('rewind-history')
  .description("drop the changes that a wrong clock has dated in the future; this machine's clock must be right")
  .option('--data-dir <folder>', 'where SQLite keeps history')
  .option('--database-url <url>', 'the PostgreSQL database; best given through its variable')
  .action(async (place: { dataDir?: string; databaseUrl?: string }) => {
    if (!place.dataDir && !place.databaseUrl) throw new InputError("Give the server's --data-dir or --database-url.");
    const { rewindHistory } = await import('@/lib/history/rewind-history');
    const dropped = plural(await rewindHistory(place), 'record');
    console.log(
      `Dropped ${dropped} dated after now. Restart the server, whose own ages may still follow the wrong time.`,
    );
  });
