// The results of internal/workbench/measure, and how each is shown.

import { type Child, el } from '../dom';
import { type Estimate, type Interval, intervalChart, plot } from '../figures/charts';
import { table } from '../figures/controls';
import { compact, counted, decimal, percent, rough, whole } from '../figures/format';
import { chartColours } from '../play/looks';

export interface Speed {
  engine: string;
  form: string;
  lanes: number;
  rates: number[];
  rate: Estimate;
  statesPerSecond: number;
  playouts: number;
  faulty: number;
}

export interface Tree {
  levels: { count: string; seconds: number }[];
  complete: boolean;
  fault: string;
}

export interface Balance {
  agent: string;
  games: number;
  voidGames: number;
  fault: string;
  seats: { role: string; wins: Estimate; score: Estimate }[];
  draws: Estimate;
  shared: Estimate;
  minScore: number;
  maxScore: number;
  length: Estimate;
  shortest: number;
  longest: number;
  lengths: { from: number; to: number; games: number }[];
  branching: number;
  steps: { from: number; to: number; mean: number; least: number; most: number }[];
}

function headline(value: string, unit: string, detail?: string | false): HTMLElement {
  return el('p', { class: 'measure-headline' }, el('b', {}, value), ` ${unit}`, detail && el('span', { class: 'muted' }, detail));
}

function note(text: string, warning = false): HTMLElement {
  return el('p', { class: warning ? 'note warning' : 'note' }, text);
}

function charts(...children: Child[]): HTMLElement {
  return el('div', { class: 'charts' }, ...children);
}

function span({ from, to }: { from: number; to: number }): string {
  return from === to ? whole(from) : `${whole(from)} to ${whole(to)}`;
}

export function showSpeed(s: Speed): Child[] {
  const points = s.rates.map((value, i) => ({ from: i + 1, to: i + 1, value, text: `run ${i + 1}: ${rough(value)} a second` }));
  return [
    headline(rough(s.rate.mean), 'playouts a second', s.rates.length > 1 && `95% interval ${compact(s.rate.low)} to ${compact(s.rate.high)}`),
    note(`${rough(s.statesPerSecond)} states a second, on one thread of the ${s.engine} engine, which runs the ${s.form} in ${counted(s.lanes, 'lane')}.`),
    s.faulty > 0 && note(`${whole(s.faulty)} of ${counted(s.playouts, 'playout')} met a fault of the rules or did not end. Problems shows a play that leads there.`, true),
    charts(plot({ title: 'Speed in each run', xTitle: 'run', yTitle: 'playouts a second', kind: 'bars', points })),
  ];
}

export function showTree({ levels, complete, fault }: Tree): Child[] {
  const counts = levels.map((level) => whole(BigInt(level.count)));
  const points = levels.map((level, i) => ({ from: i + 1, to: i + 1, value: Number(level.count), text: `depth ${i + 1}: ${counts[i]}` }));
  const rows = levels.map((level, i) => [i + 1, counts[i], level.seconds < 0.001 ? '< 1 ms' : `${whole(1000 * level.seconds)} ms`]);
  const deepest = counted(levels.length, 'step');
  return [
    levels.length > 0 && headline(counts.at(-1) ?? '', `sequences of ${deepest}`),
    note(complete ? `That is the whole tree: no play is longer than ${deepest}.` : `Counted to a depth of ${deepest}.`),
    fault !== '' && note(`A fault of the rules was met: ${fault}`, true),
    levels.length > 0 && charts(
      plot({ title: 'Move sequences of each length', xTitle: 'depth in steps', yTitle: 'sequences (log scale)', kind: 'bars', logarithmic: true, points }),
      table('Perft', ['Depth', 'Sequences', 'Time'], rows)),
  ];
}

function colourOf(b: Balance, seat: number): string {
  return chartColours(b.seats.map(({ role }) => role))[seat] ?? 'var(--muted)';
}

function outcomes(b: Balance): Interval[] {
  const alone = b.seats.length === 1;
  const rows = b.seats.map((seat, i) => ({ ...seat.wins, label: alone ? 'top score' : `${seat.role} wins`, colour: colourOf(b, i) }));
  if (b.seats.length > 2) rows.push({ ...b.shared, label: 'shared win', colour: 'var(--muted)' });
  return [...rows, { ...b.draws, label: alone ? 'less' : 'draw', colour: 'var(--muted)' }];
}

export function showBalance(b: Balance): Child[] {
  const voided = b.voidGames > 0 && note(`Left out: ${counted(b.voidGames, 'game')} that met a fault of the rules. The first: ${b.fault}`, true);
  if (b.games === 0) return [voided];
  const scores = b.seats.map((seat, i) => ({ ...seat.score, label: seat.role, colour: colourOf(b, i) }));
  const lengths = b.lengths.map((bar) => ({ ...bar, value: (100 * bar.games) / b.games, text: `${span(bar)} steps: ${percent(bar.games / b.games)}` }));
  const steps = b.steps.map((s) => ({
    ...s, value: s.mean, range: [s.least, s.most] as [number, number], text: `step ${span(s)}: ${decimal(s.mean)}, from ${whole(s.least)} to ${whole(s.most)}`,
  }));
  const interval = b.games > 1 ? ` ± ${(b.length.high - b.length.mean).toLocaleString('en', { maximumSignificantDigits: 1 })}` : '';
  return [
    headline(whole(b.games), b.games === 1 ? 'game' : 'games', `${b.agent} in every seat; intervals are 95%`),
    voided,
    charts(
      intervalChart('Wins by seat', outcomes(b), { from: 0, to: 1 }, percent),
      intervalChart(`Mean score, from ${decimal(b.minScore)} to ${decimal(b.maxScore)}`, scores, { from: b.minScore, to: b.maxScore }, decimal),
      plot({
        title: `Length: mean ${decimal(b.length.mean)}${interval}, from ${whole(b.shortest)} to ${whole(b.longest)}`,
        xTitle: 'steps', yTitle: '% of games', kind: 'bars', points: lengths,
      }),
      steps.length > 0 && plot({
        title: `Branching: mean ${decimal(b.branching)}, with the least and most`,
        xTitle: 'step', yTitle: 'moves to choose from', kind: 'line', logarithmic: b.steps.some((s) => s.most > 1000), points: steps,
      })),
  ];
}
