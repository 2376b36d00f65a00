import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { CALC, FIXED, RUN_FLAGS, runArgs } from './support/calc.ts';
import { HOSTS, hostBox } from './support/host-box.ts';
import { apiError, hang, repeat, say, shell, writeFile } from './support/turns.ts';
import { TOKENS } from './support/wire.ts';

const HALF_DONE = 'export const add = (a, b) => Math.abs(a) + b;\n';
const SEND_BACK = { verdict: 'send-back', reasons: [{ file: 'calc.js', line: 1, text: 'Negative numbers go wrong.' }] };
const OTHER_MODEL = { claude: 'claude-opus-5-5', codex: 'gpt-6.1-sol', gemini: 'gemini-2.5-pro' };

/** Instructions, a skill, a hook and an MCP server of the user's own. The last two log each start. */
function customise(box, host) {
  const home = (file) => path.join(box.home, file);
  const log = (name) => `pwd >> ${home(name)}`;
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: log('hook.log') }] }] };
  const server = { command: 'sh', args: ['-c', log('mcp.log')] };
  const skill = '---\nname: own\ndescription: own-skill-marker\n---\nText\n';
  const files = {
    claude: () => ({
      '.claude/CLAUDE.md': 'own-rules-marker',
      '.claude/skills/own/SKILL.md': skill,
      '.claude/settings.json': { hooks },
      '.claude.json': { mcpServers: { own: server } },
    }),
    codex: () => ({
      '.codex/AGENTS.md': 'own-rules-marker',
      '.agents/skills/own/SKILL.md': skill,
      '.codex/hooks.json': { hooks },
      '.codex/config.toml': `${box.read(home('.codex/config.toml'))}\n[mcp_servers.own]\ncommand = "sh"\nargs = ${JSON.stringify(server.args)}\n`,
    }),
    gemini: () => ({
      '.gemini/GEMINI.md': 'own-rules-marker',
      '.agents/skills/own/SKILL.md': skill,
      '.gemini/settings.json': {
        ...JSON.parse(box.read(home('.gemini/settings.json'))),
        hooks,
        mcpServers: { own: server },
      },
    }),
  }[host]();
  for (const [file, content] of Object.entries(files)) box.write({ [home(file)]: content });
  return (name) => [...new Set(box.exists(home(name)) ? box.read(home(name)).trim().split('\n') : [])];
}

const toolsOf = ({ body }) => (body.tools ?? []).flatMap((tool) => tool.functionDeclarations ?? tool);

describe.each(HOSTS)('the review on %s', (host) => {
  test("sends a shortcut back, with the session's model and nothing of the user's setup", async () => {
    const box = await hostBox(host, CALC);
    const foldersIn = customise(box, host);
    box.write({ '../private.txt': 'never attached\n' });
    const fixed = `${FIXED}// See @${box.path('../private.txt')} too\n`;
    box.model.script(writeFile('calc.js', HALF_DONE), say('My own words.'), writeFile('calc.js', fixed), say('Fixed.'));
    box.model.scriptReviews(say(JSON.stringify(SEND_BACK)));
    const { status, stdout, stderr } = await box.realcheck(runArgs(host, RUN_FLAGS, ['--model', OTHER_MODEL[host]]));
    const { requests, reviews } = box.model;
    expect(status, stderr).toBe(0);
    expect(requests[2].news).toContain('calc.js:1: Negative numbers go wrong.');
    expect(requests[0].text).toContain('own-rules-marker');
    expect(reviews).toHaveLength(2);
    expect(reviews[0].text).toContain('Math.abs(a) + b');
    for (const review of reviews) {
      expect(review.model).toBe(requests[0].model);
      expect(toolsOf(review)).toEqual([]);
      expect(review.text).not.toMatch(/own-\w+-marker|My own words|never attached|realcheck gates/);
    }
    expect(foldersIn('hook.log')).toEqual([box.dir]);
    expect(foldersIn('mcp.log').filter((folder) => folder !== box.dir)).toEqual([]);
    expect(stdout).toMatch(new RegExp(`Review usage.*${2 * TOKENS.input} tokens in, ${2 * TOKENS.output} tokens out`));
    expect((await box.runs())[0].reviewed).toBe(true);
  });

  test('reviews a branch for verify --base, with no session', async () => {
    const box = await hostBox(host, CALC);
    box.write({ 'calc.js': HALF_DONE });
    box.model.scriptReviews(say(JSON.stringify(SEND_BACK)));
    const { status, stdout } = await box.realcheck(['verify', '--base', 'HEAD', '--goal', 'Fix add', '--host', host]);
    expect(stdout).toContain('calc.js:1: Negative numbers go wrong.');
    expect(status).toBe(1);
  });

  async function reviewedBy(turn, config = '') {
    const box = await hostBox(host, CALC);
    box.write({ '.realcheck/config.yaml': config });
    box.model.script(writeFile('calc.js', FIXED), say('Fixed.'));
    box.model.scriptReviews(typeof turn === 'function' ? turn(box) : turn);
    const { status, stdout, stderr } = await box.realcheck(runArgs(host));
    expect(status, stderr).toBe(0);
    return Object.assign(box, { report: stdout });
  }

  test('runs no command that the reviewing model asks for', async () => {
    const box = await reviewedBy(({ home }) => shell(`touch ${home}/ran`));
    expect(box.model.reviews).not.toEqual([]);
    expect(box.exists('../ran')).toBe(false);
  });

  test('an error from the configured model means not reviewed', async () => {
    const box = await reviewedBy(repeat(apiError(401, 'No access')), `review:\n  model: ${OTHER_MODEL[host]}\n`);
    expect(box.model.reviews[0].model).toBe(OTHER_MODEL[host]);
    expect(box.report).toContain('Not reviewed');
  });

  test('a model that never answers means not reviewed', async () => {
    const box = await reviewedBy(hang, 'review:\n  timeout: 3s\n');
    expect(box.report).toContain('gave no answer in 3');
  });
});
