/** A wrong call or bad input. Its message names the cause and the next step; commands exit 2. */
export class UsageError extends Error {}

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | null)?.code;
}

const NEXT_STEPS: Record<string, string> = {
  ENOSPC: 'Free some disk space and try again.',
  EDQUOT: 'Free some disk space and try again.',
  EROFS: 'Make the folder writable and try again.',
  EACCES: 'Check its permissions and try again.',
  EPERM: 'Check its permissions and try again.',
};

export function describeError(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  const nextStep = NEXT_STEPS[errorCode(error) ?? ''];
  return nextStep ? `${message}. ${nextStep}` : message;
}
