import { el, errorBox, isAbort } from '../dom';
import { labelled, offer, table } from '../figures/controls';
import { counted, decimal, whole } from '../figures/format';
import { Latest } from '../latest';
import { PlayViewer } from '../play/viewer';
import type { Caller } from './caller';
import type { Match, Page } from './messages';

function seats(match: Match): HTMLElement {
  const scores = match.scores ?? [];
  const wins = (score: number | undefined): boolean => score === Math.max(...scores) && score !== Math.min(...scores);
  return el('div', { class: 'results-seats' }, ...match.agents.map((agent, i) =>
    el(wins(scores[i]) ? 'b' : 'span', {}, agent, el('span', { class: 'muted' }, ` as ${match.roles[i]}`))));
}

function outcome(match: Match): string {
  const faults = match.faults?.length ? `, ${counted(match.faults.length, 'fault')}` : '';
  return (match.void_reason ? 'void' : (match.scores ?? []).map(decimal).join(' : ')) + faults;
}

const maxFaults = 5;

/** The matches of a database, a page at a time, and the one that is replayed. */
export class Matches {
  readonly element: HTMLElement;
  private database = '';
  private game = '';
  private page = 0;
  private readonly pages = new Latest();
  private readonly replays = new Latest();
  private readonly agent = el('select', { name: 'agent', onchange: () => void this.load(0) });
  private readonly outcome = el('select', { name: 'outcome', onchange: () => void this.load(0) });
  private readonly previous: HTMLElement = el('button', { 'aria-label': 'Previous page', onclick: () => this.turn(this.previous, -1) }, '‹');
  private readonly next: HTMLElement = el('button', { 'aria-label': 'Next page', onclick: () => this.turn(this.next, 1) }, '›');
  private readonly place = el('span', { class: 'muted results-place', role: 'status' });
  private readonly rows = el('div', { class: 'results-matches' });
  private readonly about = el('div');
  private readonly stage = el('div');
  private readonly replay = el('section', { class: 'results-replay', tabindex: -1, 'aria-label': 'Replay', hidden: true }, this.about, this.stage);
  private readonly viewer = new PlayViewer(this.stage);

  constructor(private readonly server: Caller) {
    offer(this.outcome, [['', 'any'], ['won', 'won'], ['drawn', 'drawn'], ['lost', 'lost'], ['void', 'void'], ['faults', 'with faults']]);
    const pager = el('span', { class: 'toolbar results-pager' }, this.place, this.previous, this.next);
    const filters = el('div', { class: 'toolbar' }, labelled('Agent', this.agent), labelled('Outcome', this.outcome));
    this.element = el('div', {}, el('div', { class: 'toolbar' }, el('h2', {}, 'Matches'), pager), filters, this.rows, this.replay);
  }

  /** Keeps the page and the replay if it is only a refresh. */
  show(database: string, game: string, agents: string[]): void {
    const same = database === this.database && game === this.game;
    if (database !== this.database) {
      this.replays.stop();
      this.replay.hidden = true;
    }
    this.database = database;
    this.game = game;
    offer(this.agent, [['', 'any'], ...agents.map((name) => [name, name] as const)]);
    void this.load(same ? this.page : 0);
  }

  /** The buttons are never disabled outright, which would take the keyboard's focus from them. */
  private turn(button: HTMLElement, by: number): void {
    if (button.ariaDisabled !== 'true') void this.load(Math.max(this.page + by, 0));
  }

  private async load(page: number): Promise<void> {
    const { database, game } = this;
    this.rows.classList.add('stale');
    try {
      const filter = { database, game, agent: this.agent.value, outcome: this.outcome.value, page };
      const { rows, total, skipped } = await this.server.call<Page>('results.matches', filter, { signal: this.pages.next() });
      this.page = page;
      this.previous.ariaDisabled = String(skipped === 0);
      this.next.ariaDisabled = String(skipped + rows.length >= total);
      this.place.textContent = total > 0 ? `${whole(skipped + 1)}–${whole(skipped + rows.length)} of ${whole(total)}` : '';
      const cells = rows.map((match) => [match.game, seats(match), outcome(match), this.replayButton(database, match)]);
      this.rows.replaceChildren(total > 0 ? table('Matches', ['Game', 'Seats', 'Scores', 'Round'], cells) : el('p', { class: 'note' }, 'No match fits.'));
    } catch (error) {
      if (isAbort(error)) return;
      this.rows.replaceChildren(errorBox(error));
    }
    this.rows.classList.remove('stale');
  }

  private replayButton(database: string, match: Match): HTMLElement {
    const button = el('button', { class: 'link', onclick: () => void this.open(database, match.id, button) }, `Replay ${match.round}`);
    return button;
  }

  private async open(database: string, id: string, opener: HTMLElement): Promise<void> {
    const params = { database, match: id };
    const onclick = (): void => {
      this.replay.hidden = true;
      opener.focus();
    };
    try {
      const match = await this.server.call<Match & { steps: string[] }>('results.match', params, { signal: this.replays.next() });
      const faults = (match.faults ?? []).slice(0, maxFaults).map((f) => `After ${counted(f.step, 'step')}, ${match.agents[f.seat]} had a fault (${f.kind}): ${f.message}`);
      this.about.replaceChildren(
        el('div', { class: 'toolbar' }, el('h2', {}, `${match.game}, round ${match.round} (${outcome(match)})`), el('button', { onclick }, 'Close')),
        seats(match),
        ...[match.void_reason, ...faults].map((text) => el('p', { class: 'note warning' }, text)));
      this.replay.hidden = this.stage.hidden = false;
      this.viewer.show(this.server, match.steps, { method: 'results.view', params });
    } catch (error) {
      if (isAbort(error)) return;
      this.about.replaceChildren(errorBox(error));
      this.replay.hidden = false;
      this.stage.hidden = true;
    }
    this.replay.focus({ preventScroll: true });
    this.replay.scrollIntoView({ block: 'start' });
  }
}
