// What internal/workbench/results answers. A report is that of "anygame report --json".

export interface Listing {
  names: string[];
  partial: boolean;
}

export interface Standing {
  agent: string;
  spec: string;
  matches: number;
  elo: number | null;
  elo_low: number | null;
  elo_high: number | null;
  score: number | null;
  score_low: number | null;
  score_high: number | null;
  fault_count: number;
}

export interface Summary {
  matches: number;
  planned: number;
  void_matches: number;
  ratings: Standing[];
  cross: { agent: string; opponent: string; wins: number; draws: number; losses: number }[] | null;
}

export interface Report extends Summary {
  name: string;
  games: (Summary & { name: string })[];
}

export interface Match {
  id: string;
  game: string;
  round: number;
  roles: string[];
  agents: string[];
  scores: number[] | null;
  void_reason: string;
  faults: { step: number; seat: number; kind: string; message: string }[] | null;
}

export interface Page {
  rows: Match[];
  total: number;
  skipped: number;
}
