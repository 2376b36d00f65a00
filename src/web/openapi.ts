import * as z from 'zod/mini';
import { packageVersion } from '../project/package.ts';
import type { Api, Route } from './api.ts';
import { errorSchema } from './contracts.ts';

function responseOf(description: string, contract: z.ZodMiniType): object {
  const { $schema, ...schema } = z.toJSONSchema(contract);
  return { description, content: { 'application/json': { schema } } };
}

function operationOf({ summary, parameters, schema }: Route): object {
  return {
    summary,
    parameters: Object.entries(parameters).map(([name, description]) => ({
      name,
      in: 'query',
      description,
      required: name === 'run',
      schema: { type: name === 'limit' ? 'integer' : 'string' },
    })),
    responses: { 200: responseOf(summary, schema), default: responseOf('What was wrong', errorSchema) },
  };
}

export function openApiDocument(api: Api): object {
  return {
    openapi: '3.1.0',
    info: { title: 'realcheck', version: packageVersion(), description: 'Read-only, and served on loopback alone.' },
    paths: Object.fromEntries(Object.entries(api).map(([path, route]) => [path, { get: operationOf(route) }])),
  };
}
