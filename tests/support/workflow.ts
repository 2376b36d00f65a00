import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import { repoRoot } from './sandbox.ts';

const workflow = parse(fs.readFileSync(path.join(repoRoot, 'templates/github-workflow.yml'), 'utf8'));

export const workflowSteps = Object.values(workflow.jobs).flatMap((job) => job.steps);

export const workflowStep = (name) => workflowSteps.find((step) => step.name === name);
