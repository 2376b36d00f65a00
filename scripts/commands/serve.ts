import { isLoopEnabled, kickPass, startSchedule } from '../../src/learn/schedule.ts';
import { busHome } from '../../src/project/events/record.ts';
import { DAY } from '../../src/system/duration.ts';
import { describeError } from '../../src/system/errors.ts';
import { startServer } from '../../src/web/server.ts';
import { type Define, wholeNumber } from '../cli/options.ts';
import { print, warn } from '../cli/print.ts';

const DEFAULT_PORT = 7325;

export const serve: Define = (command, project) => {
  command
    .option('--port <number>', 'the port on 127.0.0.1; 0 picks a free one', wholeNumber(0, 65_535), DEFAULT_PORT)
    .action(async ({ port, json }: { port: number; json?: boolean }) => {
      const { env } = process;
      const url = await startServer(project, env, port);
      const onError = (error: Error): void => warn(`realcheck: selfimprove could not start: ${describeError(error)}`);
      if (isLoopEnabled(env)) startSchedule(() => kickPass(project, busHome(project), DAY, onError));
      else
        warn(
          `The closed loop is off (disabled by REALCHECK_CLOSED_LOOP=${env.REALCHECK_CLOSED_LOOP}): no pass is scheduled.`,
        );
      print(json ? JSON.stringify({ url }) : `realcheck dashboard: ${url}`);
    });
};
