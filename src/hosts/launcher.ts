import { ALL_HOSTS, HOST_NAMES, HOSTS } from './index.ts';

function idleRule(call: string, when: true | string): string {
  const test = when === true ? 'true' : `payload=$(cat); case $payload in ${when}) true ;; *) false ;; esac`;
  return `${call}) ${test} ;;`;
}

/** `hooks/launcher.sh`, with the hosts' own rules filled in. */
export function fillLauncher(template: string): string {
  const rules = HOST_NAMES.flatMap((host) =>
    Object.entries(HOSTS[host].needsNodeWhenIdle ?? {}).map(([event, when]) => idleRule(`${host}:${event}`, when)),
  );
  const sessions = ALL_HOSTS.flatMap(({ pluginSessionVariable: name }) => (name ? `$${name}` : []));
  return template
    .replace('@IDLE_RULES@', () => rules.join('\n    '))
    .replace('@PLUGIN_SESSION@', () => sessions.join(''));
}
