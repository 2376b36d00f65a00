import { describe } from 'vitest';
import { followsTheContract } from '../../full/runners/contract.ts';
import { javascriptDialect } from '../../full/runners/javascript.ts';

const nodeTest = {
  ...javascriptDialect(`const { it, describe, after } = require('node:test');`, 'after'),
  runner: 'node:test',
  command: 'node --test',
};

describe('node --test', () => followsTheContract(nodeTest));
