import { createCollector } from '../../src/output/collector.ts';
import { DIGEST_CHARS } from '../../src/project/config/schema.ts';
import { readChunks } from '../../src/system/stdio.ts';
import { type Define, wholeNumber } from '../cli/options.ts';
import { print, printJson } from '../cli/print.ts';

export const digest: Define = (command) => {
  command
    .option(
      '--max-chars <n>',
      'the most to show',
      wholeNumber(DIGEST_CHARS.min, DIGEST_CHARS.max),
      DIGEST_CHARS.default,
    )
    .addHelpText('after', '\nExample: npm test 2>&1 | realcheck digest')
    .action(({ maxChars, json }: { maxChars: number; json?: boolean }) => {
      // The line break that ends the printed digest counts too.
      const collector = createCollector({
        env: process.env,
        cwd: process.cwd(),
        maxChars: json ? maxChars : maxChars - 1,
      });
      for (const chunk of readChunks(0)) collector.write(chunk, 'stdout');
      const { digest, counts } = collector.finish();
      if (json) printJson({ digest, counts });
      else if (digest) print(digest);
    });
};
