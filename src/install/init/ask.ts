import { isCancel, multiselect, text } from '@clack/prompts';
import { HOST_NAMES, HOSTS, type HostName } from '../../hosts/index.ts';
import { UsageError } from '../../system/errors.ts';

function answered<Answer>(answer: Answer): Exclude<Answer, symbol> {
  if (isCancel(answer)) throw new UsageError('Cancelled. Nothing was changed.');
  return answer as Exclude<Answer, symbol>;
}

export async function askHosts(likely: HostName[]): Promise<HostName[]> {
  const options = HOST_NAMES.map((value) => ({ value, label: HOSTS[value].title }));
  return answered(await multiselect({ message: 'Which agents work in this project?', options, initialValues: likely }));
}

export async function askCommand(detected: string | null): Promise<string | null> {
  const message = 'Which command must pass before a run may end? Leave it empty to choose at each run.';
  return answered(await text({ message, initialValue: detected ?? '' })).trim() || null;
}
