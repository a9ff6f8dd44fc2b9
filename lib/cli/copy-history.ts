import { Command } from 'commander';

export const copyHistoryCommand = new Command('copy-history')
  .description('copy an SQLite history, with its incidents, into an empty PostgreSQL database')
  .requiredOption('--data-dir <folder>', 'where SQLite keeps history; its server must be stopped')
  .requiredOption('--database-url <url>', 'the PostgreSQL database; best given through its variable')
  .action(async ({ dataDir, databaseUrl }: { dataDir: string; databaseUrl: string }) => {
    const { copyHistory } = await import('@/lib/history/database/copy');
    await copyHistory(dataDir, databaseUrl, (table, rows) => console.error(`${String(rows).padStart(10)} ${table}`));
    console.log(`Copied. Start the server with --database-url; ${dataDir} still holds the original.`);
  });
