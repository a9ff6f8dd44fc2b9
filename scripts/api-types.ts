// Writes the types with which the screens call the API, from the OpenAPI document that the server itself gives.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import openapiTS, { astToString } from 'openapi-typescript';
import { createApi } from '@/lib/api/api';

const FILE = 'components/api/openapi.d.ts';

// Declaring the routes needs none of what answers them.
const api = createApi({ history: {} } as never, { auth: 'none', scans: {} as never });
const document = await (await api.request('/openapi.json')).json();
const types = astToString(await openapiTS(document));
// A newer file would make the built screens look outdated.
if (!existsSync(FILE) || readFileSync(FILE, 'utf8') !== types) writeFileSync(FILE, types);
