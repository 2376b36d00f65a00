const DESTRUCTIVE_SQL =
  /^(?:drop (?:database|schema|table|keyspace|owned|tablespace|user|role|measurement)\b|truncate |delete from |alter table (?:if exists |only )*\S+ drop (?!constraint)|match .{0,200}detach delete)/i;

/** The statements of a script that destroy data. Comments and the text of strings are left out first. */
export function destructiveSql(script: string): string[] {
  // A transaction that is rolled back leaves nothing changed.
  if (/^begin\b/i.test(script.trim()) && /rollback;?$/i.test(script.trim()) && !/commit/i.test(script)) return [];
  return script
    .replace(/'[^']*'?|--[^\n]*|\/\*(?:[^*]|\*(?!\/))*(?:\*\/)?|^[\\.][a-z].*/gm, ' ')
    .split(/;|\b(?:begin|then|loop)\s|^go$/im)
    .map((statement) => statement.trim().replace(/\s+/g, ' '))
    .filter(
      (statement) =>
        DESTRUCTIVE_SQL.test(statement) || (/^update \S+ set /i.test(statement) && !/ where /i.test(statement)),
    );
}

export const DOCUMENT_STORE_WIPE = /\.(?:dropDatabase|drop|deleteMany|remove|dropAllUsers) ?\(/;

export const KEY_STORE_WIPE = /^(?:flushall|flushdb|shutdown|del|unlink)\b|redis\.call\(.(?:flush|del)/im;

/** The same in the words of an ORM or a driver, for inline code. */
export const LIBRARY_WIPE =
  /\.(?:drop_all|dropDatabase|drop_database|flushall|flushdb|flushAll|delete_all|destroy_all)\b|\.all\(\)\.delete\(/;
