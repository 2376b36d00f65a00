export const SHIP_ACTIONS = ['auto-commit', 'auto-commit-logged', 'approval-required', 'abort'] as const;
export type ShipAction = (typeof SHIP_ACTIONS)[number];

export interface ScoreFacts {
  changedLines: number;
  untestedModules: string[];
  criticalModules: string[];
  runtimeErrors: number;
  newTests: number;
}

export interface Factor {
  name: string;
  points: number;
  reason: string;
}

export function score(facts: ScoreFacts): { confidence: number; factors: Factor[] } {
  const { changedLines, untestedModules: untested, criticalModules: critical, runtimeErrors, newTests } = facts;
  const rules: [applies: boolean, name: string, points: number, reason: string][] = [
    [changedLines > 50, 'over-50-lines', -20, `over 50 changed lines (${changedLines})`],
    [changedLines > 100, 'over-100-lines', -20, `over 100 changed lines (${changedLines})`],
    [untested.length > 0, 'untested-module', -30, `no regression tests: ${untested.join(', ')}`],
    [critical.length > 0, 'critical-module', -15, `critical module: ${critical.join(', ')}`],
    [runtimeErrors > 0, 'runtime-errors', -50, `new runtime errors (${runtimeErrors})`],
    [newTests >= 3, 'new-tests', 10, `three or more new tests (${newTests})`],
  ];
  const factors = rules.filter(([applies]) => applies).map(([, name, points, reason]) => ({ name, points, reason }));
  const total = factors.reduce((sum, { points }) => sum + points, 100);
  return { confidence: Math.min(100, Math.max(0, total)), factors };
}

export interface ActionFacts {
  confidence: number;
  threshold: number;
  stagesPassed: boolean;
  /** Something besides the score needs a person, such as an untested module or a weakened test. */
  held: boolean;
}

/** A threshold can raise the least score that commits by itself, but not lower it. */
export function leastAutomatic(threshold: number): number {
  return Math.max(70, threshold);
}

export function chooseAction({ confidence, threshold, stagesPassed, held }: ActionFacts): ShipAction {
  if (!stagesPassed || confidence < 50) return 'abort';
  if (held || confidence < leastAutomatic(threshold)) return 'approval-required';
  return confidence >= 85 ? 'auto-commit' : 'auto-commit-logged';
}

export function isAutomatic(decision: ShipAction): boolean {
  return decision === 'auto-commit' || decision === 'auto-commit-logged';
}
