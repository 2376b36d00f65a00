import { describe } from 'vitest';
import { followsTheContract } from '../../full/runners/contract.ts';
import { nodeTest } from '../../full/runners/javascript.ts';

describe('node --test', () => followsTheContract(nodeTest));
