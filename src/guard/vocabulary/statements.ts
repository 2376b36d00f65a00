const DESTRUCTIVE_SQL =
  /^(?:(?:drop|remove) (?:database|schema|table|keyspace|owned|tablespace|user|role|measurement|materialized)\b|drop .{0,200} cascade$|truncate |(?:with .{0,200}\( ?)?delete (?:\w+ )?from |alter table (?:if exists |only )*\S+ drop (?!constraint)|match .{0,200}detach delete)/i;

/** The statements of a script that destroy data. Comments, the text of strings and tables that it makes are left out. */
export function destructiveSql(script: string): string[] {
  // A transaction that is rolled back leaves nothing changed.
  if (/^begin\b/i.test(script.trim()) && /rollback;?$/i.test(script.trim()) && !/commit/i.test(script)) return [];
  const ownTables = new Set<string>();
  return script
    .replace(/'[^']*'?|--[^\n]*|\/\*(?:[^*]|\*(?!\/))*(?:\*\/)?|^[\\.][a-z].*/gm, ' ')
    .split(/;|\b(?:begin|then|loop)\s|^go$/im)
    .map((statement) => statement.trim().replace(/\s+/g, ' '))
    .filter((statement) => {
      const [, created] = /^create (?:temp\w* )?table (?!if )(\w+)/i.exec(statement) ?? [];
      if (created) ownTables.add(created);
      if (ownTables.has(/^(?:drop table|delete from) (\w+)$/i.exec(statement)?.[1] ?? '')) return false;
      return DESTRUCTIVE_SQL.test(statement) || (/^update \S+ set /i.test(statement) && !/ where /i.test(statement));
    });
}

export const DOCUMENT_STORE_WIPE = /\.(?:dropDatabase|drop|deleteMany|remove|dropAllUsers) ?\(/;

export const KEY_STORE_WIPE = /^(?:call \S+ )?(?:flushall|flushdb|shutdown|del|unlink)\b|redis\.call\(.(?:flush|del)/im;

/** The same in the words of an ORM or a driver, for inline code. */
export const LIBRARY_WIPE =
  /\.(?:drop_all|dropDatabase|drop_database|flushall|flushdb|flushAll|delete_all|destroy_all|terminate_instances|delete_bucket)\b|\.delete_?[mM]any\((?:\{\})?\)|\.all\(\)\.delete\(/;
