import { styleText } from 'node:util';
import wrapAnsi from 'wrap-ansi';
import { safeText } from './safe-text';

const STYLES = {
  bold: 'bold',
  dim: 'dim',
  critical: ['bold', 'red'],
  warning: ['bold', 'yellow'],
  info: ['bold', 'blue'],
  ok: ['bold', 'green'],
  command: 'cyan',
} satisfies Record<string, Parameters<typeof styleText>[0]>;
export type Style = keyof typeof STYLES;

type Screen = { isTTY?: boolean; columns?: number; hasColors?(): boolean };
type Layout = { indent?: number; label?: string; labelWidth?: number; labelStyle?: Style; style?: Style };

const WIDEST = 110;
const NARROWEST_TEXT = 20;

/** Text for a terminal. All that it is given is made safe, so callers may pass a node's or a cluster's text as it is. */
export class Page {
  private readonly lines: string[] = [];
  private readonly width: number;
  private readonly coloured: boolean;

  constructor(screen: Screen = process.stdout) {
    this.width = Math.min(screen.columns || 100, WIDEST);
    this.coloured = Boolean(screen.isTTY && screen.hasColors?.());
  }

  blank() {
    if (this.lines.at(-1)) this.lines.push('');
  }

  heading(text: string) {
    this.blank();
    this.paragraph(text, { style: 'bold' });
  }

  /** Wrapped, with later lines hanging after the label. */
  paragraph(text: string, layout: Layout = {}) {
    const room = Math.max(NARROWEST_TEXT, this.width - this.margin(layout));
    this.put(wrapAnsi(safeText(text), room).split('\n'), layout);
  }

  /** Never wrapped, so that it can be copied. */
  command(text: string, layout: Layout = {}) {
    this.put([safeText(text)], { style: 'command', ...layout });
  }

  /** Never wrapped, so that each row stays one line for grep and awk. */
  table(header: string[], rows: string[][], { indent = 0 } = {}) {
    const cells = [header, ...rows].map((row) => row.map(safeText));
    const widths = header.map((_, column) => cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0));
    for (const [index, row] of cells.entries()) {
      const text = row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ');
      this.put([text.trimEnd()], { indent, style: index === 0 ? 'dim' : undefined });
    }
  }

  toString() {
    return `${this.lines.join('\n')}\n`;
  }

  private margin({ indent = 0, label, labelWidth = 0 }: Layout) {
    return indent + Math.max(labelWidth, label ? safeText(label).length + 1 : 0);
  }

  private put(rows: string[], layout: Layout) {
    const { indent = 0, labelStyle = 'dim', style } = layout;
    const label = safeText(layout.label ?? '');
    const margin = this.margin(layout);
    const first = ' '.repeat(indent) + this.paint(label, labelStyle) + ' '.repeat(margin - indent - label.length);
    for (const [index, row] of rows.entries())
      this.lines.push((index ? ' '.repeat(margin) : first) + this.paint(row, style));
  }

  private paint(text: string, style: Style | undefined) {
    return this.coloured && style && text ? styleText(STYLES[style], text, { validateStream: false }) : text;
  }
}
