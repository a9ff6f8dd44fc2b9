import { expect, test } from 'vitest';
import { printFindings } from './findings';
import { Page } from './page';
import { safeJson } from './safe-text';

function printed(screen, write) {
  const page = new Page(screen);
  write(page);
  return page.toString();
}

test('wraps prose under its label, and never a command', () => {
  const text = printed({ columns: 32 }, (page) => {
    page.paragraph('Stop the copy that nothing manages any more.', { indent: 2, label: 'Remedy' });
    page.command('ps -o pid,ppid,lstart,comm -p 100,200');
  });
  expect(text).toBe(
    '  Remedy Stop the copy that\n         nothing manages any\n         more.\nps -o pid,ppid,lstart,comm -p 100,200\n',
  );
});

test('colours only a terminal that has colours', () => {
  const heading = (screen) => printed(screen, (page) => page.heading('Read'));
  expect(heading({ isTTY: true, hasColors: () => true })).toBe('\x1b[1mRead\x1b[22m\n');
  expect([heading({ isTTY: true, hasColors: () => false }), heading({})]).toEqual(['Read\n', 'Read\n']);
});

test('shows control characters instead of sending them', () => {
  const name = 'a\x1b[2J\x9b\u202e\nb';
  const shown = 'a\\u001b[2J\\u009b\\u202e b';
  expect(printed({}, (page) => page.table(['NAME'], [[name]]))).toBe(`NAME\n${shown}\n`);
  expect(printed({}, (page) => page.paragraph(name, { label: name }))).toBe(`${shown} ${shown}\n`);
  expect(safeJson(name)).toMatch(/^[ -~]+\n$/);
  expect(JSON.parse(safeJson(name))).toBe(name);
});

test('folds findings by group, worst first, and names the nodes past the first few', () => {
  const finding = (severity, title, node) => ({
    kind: 'k',
    group: severity,
    severity,
    title,
    node,
    ports: [],
    summary: 's',
    remedy: 'r',
    evidence: [],
  });
  const findings = [
    finding('warning', 'Mild', 'a'),
    ...['b', 'c', 'd', 'e', 'f'].map((node) => finding('critical', node === 'b' ? 'Bad' : `Bad on ${node}`, node)),
  ];
  const lines = printed({}, (page) => printFindings(page, findings, 9)).split('\n');
  expect(lines.filter((line) => /^\S|Also/.test(line))).toEqual([
    'CRITICAL Bad on 5 of 9 nodes (k)',
    '  Also: e, f. --output json gives each in full.',
    'WARNING Mild on 1 of 9 nodes (k)',
  ]);
});
