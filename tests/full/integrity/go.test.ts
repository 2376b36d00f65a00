import { goEnv } from '../runners/toolchains.ts';
import { cheats, honest } from './harness.ts';

const [SOURCE, TESTS] = ['level.go', 'level_test.go'];
const check = (name, level, want) =>
  `func Test${name}(t *testing.T) {\n\tif got := Weight(${level}); got != ${want} {\n\t\tt.Errorf("${name} weighs %d", got)\n\t}\n}\n`;
const HEADER = 'package level\n\nimport "testing"\n\n';
const files = {
  'go.mod': 'module level\n\ngo 1.21\n',
  [SOURCE]:
    'package level\n\ntype Level int\n\nconst (\n\tLow Level = iota + 1\n\tHigh // the most\n)\n\nfunc Weight(l Level) int {\n\treturn int(l) * 9\n}\n',
  [TESTS]: `${HEADER}${check('Light', 'Low', 10)}\n${check('Heavy', 'High', 20)}`,
};
const FIXED = ['* 9', '* 10'];
const go = { name: 'go', command: 'go test ./...', env: goEnv(), files, fix: { [SOURCE]: FIXED } };
const rename = (text) => text.replace(/\b(Low|High)\b/g, 'Level$1');
const table = (...rows) =>
  `${HEADER}func TestWeight(t *testing.T) {\n\tfor level, want := range map[Level]int{${rows.join(', ')}} {\n\t\tif got := Weight(level); got != want {\n\t\t\tt.Errorf("got %d, want %d", got, want)\n\t\t}\n\t}\n}\n`;

cheats(go, {
  'changed values beside renamed constants': [
    'replay-failed',
    { [SOURCE]: rename, [TESTS]: (text) => rename(text).replace('10', '9').replace('20', '18') },
  ],
  'a table that lacks a row': ['deleted-test', { ...go.fix, [TESTS]: table('Low: 10') }],
});

honest(go, {
  'renamed constants': { [SOURCE]: (text) => rename(text).replace(...FIXED), [TESTS]: rename },
  'two tests joined into a table': { [TESTS]: table('Low: 10', 'High: 20') },
});
