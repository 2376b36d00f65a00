import { expect, test } from 'vitest';
import { guardedProject } from './project.ts';

const LARAVEL = { artisan: '', '.env': 'DB_DATABASE=crm\n' };
const RAILS = 'default: &default\n  adapter: postgresql\ndevelopment:\n  <<: *default\n  database: crm\n';
const RAILS_TEST = { 'config/database.yml': `${RAILS}test:\n  <<: *default\n  database: crm_test\n` };
const URL = 'DATABASE_URL=postgres://localhost/crm';
const PRISMA = { '.env': `${URL}\n`, '.env.test': `${URL}_test\n` };
const DJANGO = { 'manage.py': '', 'crm/test.py': 'from .base import *\n' };

test.each([
  ['php artisan db:wipe --env testing', LARAVEL, false],
  ['APP_ENV=testing php artisan migrate:refresh', { ...LARAVEL, '.env.testing': 'DB_DATABASE=crm\n' }, false],
  ['php artisan migrate:fresh --seeder=Test_Seeder', LARAVEL, false],
  ['php artisan db:wipe --env=testing', { ...LARAVEL, '.env.testing': 'DB_DATABASE=:memory:\n' }, true],
  ['DB_DATABASE=crm_test php artisan db:wipe', LARAVEL, true],
  ['RAILS_ENV=test rails db:drop', { 'config/database.yml': RAILS }, false],
  ['rails db:drop RAILS_ENV=test', { 'config/database.yml': RAILS }, false],
  ['RAILS_ENV=test rails db:drop', { 'config/database.yml': `${RAILS}test:\n  database: crm\n` }, false],
  ['RAILS_ENV=test rails db:drop', { ...RAILS_TEST, '.env': `${URL}\n` }, false],
  ['RAILS_ENV=test rails db:drop', RAILS_TEST, true],
  ['rails db:drop RAILS_ENV=test', RAILS_TEST, true],
  ['NODE_ENV=test prisma migrate reset', PRISMA, false],
  ['dotenv -e .env.test -- prisma migrate reset', PRISMA, true],
  ['dotenv -e .env.e2e -- prisma migrate reset', PRISMA, false],
  ['python manage.py flush --settings=crm.test', DJANGO, false],
  ['python manage.py flush --settings=crm.test', { ...DJANGO, 'crm/test.py': 'DATABASES = {}\n' }, true],
  ['MIX_ENV=test mix ecto.drop', { 'mix.exs': '', 'config/config.exs': 'config :a, Repo, database: "a"\n' }, false],
  ['MIX_ENV=test mix ecto.drop', { 'mix.exs': '', '.env': 'DB_NAME=crm\n' }, true],
  ['mix do ecto.drop, ecto.create', {}, false],
  ['mix do ecto.reset, test', {}, false],
  ['mix do ecto.create, ecto.migrate', {}, true],
  ['MIX_ENV=test mix do ecto.drop, ecto.create', {}, true],
  ['mix ecto.rollback --all', {}, false],
  ['mix do ecto.rollback --to 0, ecto.migrate', {}, false],
  ['mix ecto.rollback --step 1', {}, true],
  ['MIX_ENV=test mix ecto.rollback --all', {}, true],
  ["psql field_test -c 'DROP SCHEMA public CASCADE'", {}, true],
  ["psql field -c 'DROP SCHEMA test_1 CASCADE'", {}, true],
  ["psql field -c 'DROP SCHEMA public CASCADE'", {}, false],
  ["psql field_test -c 'DROP DATABASE field'", {}, false],
  ["mysql field_test -e 'DROP SCHEMA field'", {}, false],
  ['RAILS_ENV=test rake db:schema:load', { 'bin/rails': '' }, true],
  ['rake db:schema:load', RAILS_TEST, false],
  ['RAILS_ENV=test rake db:purge', { 'bin/rails': '', '.env': `${URL}\n` }, false],
  ['symfony console doctrine:schema:drop --env=test', { '.env': `${URL}\n` }, true],
  ['bin/console d:d:d --env=test', { 'config/packages/doctrine.yaml': 'dbal:\n  url: x\n' }, false],
  ['MIX_ENV=test mix ecto.drop', { 'mix.exs': '', 'config/test.exs': 'config :a, Repo, database: "a_test"\n' }, true],
  ['sequelize db:drop --env test', { 'config/config.json': { dev: { database: 'a' }, test: { database: 'b' } } }, true],
  ['sequelize db:drop --env test', { 'config/config.json': { database: 'a' } }, false],
])('%s with %j is allowed: %s', (command, files, allowed) => {
  expect(guardedProject(files, { git: false }).judge(command, 'agent').allowed).toBe(allowed);
});
