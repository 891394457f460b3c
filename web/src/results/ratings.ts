import { type Child, el } from '../dom';
import { intervalChart } from '../figures/charts';
import { table } from '../figures/controls';
import { counted, decimal, whole } from '../figures/format';
import type { Standing, Summary } from './messages';

function elo(value: number): string {
  const rounded = Math.round(value);
  return `${rounded < 0 ? '−' : rounded > 0 ? '+' : ''}${whole(Math.abs(rounded))}`;
}

function chart(ratings: Standing[]): Child {
  const rows = ratings.flatMap(({ agent: label, elo: mean, elo_low: low, elo_high: high }) =>
    mean === null || low === null || high === null ? [] : [{ label, mean, low, high, colour: 'var(--accent)' }]);
  const unrated = ratings.filter((s) => !rows.some((row) => row.label === s.agent)).map((s) => s.agent);
  const range = { from: Math.min(0, ...rows.map((row) => row.low)), to: Math.max(0, ...rows.map((row) => row.high)), zero: 0 };
  return el('div', { class: 'results-chart' },
    rows.length > 0 && intervalChart('Elo rating, with its 95% interval', rows, range, elo),
    unrated.length > 0 && el('p', { class: 'note' }, `The matches so far give no rating with an interval for ${unrated.join(', ')}.`));
}

function score({ score: mean, score_low: low, score_high: high }: Standing): Child {
  if (mean === null) return '–';
  return el('span', {}, decimal(mean), low !== null && high !== null && el('span', { class: 'muted' }, ` (${decimal(low)} to ${decimal(high)})`));
}

function crossTable({ ratings, cross }: Summary): Child {
  if (!cross?.length) return null;
  const agents = ratings.map((s) => s.agent);
  const cells = new Map(cross.map((m) => [JSON.stringify([m.agent, m.opponent]), [m.wins, m.draws, m.losses].map(whole).join(' – ')]));
  const rows = agents.map((agent) => [agent, ...agents.map((opponent) => cells.get(JSON.stringify([agent, opponent])))]);
  return el('details', {}, el('summary', {}, 'Wins, draws and losses against each opponent'), table('Cross table', ['Agent', ...agents], rows));
}

/** Over all games, scores are in percent of each game's range. */
export function ratings(summary: Summary, allGames: boolean): HTMLElement {
  const voided = summary.void_matches > 0 ? `, of which ${whole(summary.void_matches)} met a fault of the rules` : '';
  const rows = summary.ratings.map((s) => [el('span', { title: s.spec }, s.agent), whole(s.matches), score(s), whole(s.fault_count)]);
  return el('div', {},
    el('p', { class: 'note results-progress' }, `${whole(summary.matches)} of ${counted(summary.planned, 'match', 'matches')} played${voided}.`),
    chart(summary.ratings),
    table('Standings', ['Agent', 'Matches', allGames ? 'Mean score, %' : 'Mean score', 'Faults'], rows),
    crossTable(summary));
}
