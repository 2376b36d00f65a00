import { flagValues, readOptions } from '../../shell/options.ts';
import type { Call, Handlers, Output } from '../interpret/call.ts';
import { inputText } from '../interpret/redirect.ts';
import { resolveIn } from '../interpret/scope.ts';
import { sqlClient } from './databases.ts';
import { editInPlace } from './editors.ts';
import { inspectCode } from './inline-code.ts';
import { refuseTypedInput } from './shells.ts';

/** `inline` lists the flags that take code, and `values` the other flags that take a value. */
function interpreter(inline: string, values = ''): (call: Call) => Output {
  return (call) => {
    const options = readOptions(call.args, `${inline} ${values}`, true);
    const code = options.values(inline);
    const [script = '-'] = options.operands;
    const isPrompt = code.length === 0 && script === '-' && call.args.every((arg) => /^-[aiqu]?$/.test(arg));
    if (isPrompt || (options.has('-i') && /^(?:python|node)/.test(call.program))) refuseTypedInput(call);
    if (code.length > 0) inspectCode(call, code.join('\n'), options.operands);
    else if (script === '-') inspectCode(call, inputText(call.stdin, call.scope) ?? '');
    else {
      const justWritten = call.scope.inspection.written.get(resolveIn(call.scope, script));
      if (justWritten) inspectCode(call, justWritten);
      // A script such as manage.py or artisan has rules under its own name.
      return call.start(options.operands);
    }
    return undefined;
  };
}

function python(call: Call): Output {
  const at = call.args.findIndex((arg) => !/^-[bBdEiIOqsSuvW]/.test(arg));
  if (call.args[at] === '-m') return call.start(call.args.slice(at + 1));
  return interpreter('-c', '-W -X')(call);
}

function perlOrRuby(call: Call): Output {
  const inPlace = /^-[0-9alnpw]*i/;
  if (!call.args.some((arg) => inPlace.test(arg))) return interpreter('-e -E', '-I -M -m -r')(call);
  const rest = call.args.map((arg) => (inPlace.test(arg) ? '-p' : arg));
  const options = readOptions(rest, '-e -E');
  editInPlace(call, options.values('-e -E'), options.operands.slice(options.has('-e -E') ? 0 : 1));
  return undefined;
}

export const INTERPRETERS: Handlers = {
  'node nodejs tsx ts-node zx': interpreter('-e --eval -p --print -pe', '-r --require --import --loader --env-file'),
  'python pypy py': python,
  'perl ruby': perlOrRuby,
  php: interpreter('-r', '-d -c'),
  'Rscript lua julia elixir': interpreter('-e'),
  'ipython irb psysh': (call) => (call.args.length === 0 ? refuseTypedInput(call) : undefined),
  'manage.py django-admin artisan': (call) => {
    if (call.args.length === 1 && /^(?:shell|shell_plus|tinker)$/.test(call.args.join())) refuseTypedInput(call);
    for (const code of flagValues(call.args, '-c --command --execute')) inspectCode(call, code);
  },
  'rails deno': (call) => {
    if (/^(?:c|console|db|dbconsole|repl)$/.test(call.args.join())) refuseTypedInput(call);
    if (call.args[0] === 'dbconsole') sqlClient(call);
    if (/^(?:runner|r|eval)$/.test(call.args[0] ?? '')) inspectCode(call, call.args.at(-1) ?? '');
  },
};
