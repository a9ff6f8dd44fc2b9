// What each route takes and gives, from the OpenAPI document. `npm run api-types` writes ./openapi.
import type { paths } from './openapi';
import type { Params } from './url';

export type Method = 'GET' | 'POST' | 'PATCH' | 'DELETE';
type Operation<R extends keyof paths, M extends Method> = paths[R][Lowercase<M>];

/** The routes that have this method. A path that is built with `segment` has the type of its route. */
export type Route<M extends Method = 'GET'> = {
  [R in keyof paths]: Operation<R, M> extends { responses: unknown } ? R : never;
}[keyof paths];

type Json<Body> = { content: { 'application/json': Body } };

export type Answer<R extends keyof paths, M extends Method = 'GET'> = R extends unknown
  ? Operation<R, M> extends { responses: { 200: Json<infer Body> } | { 201: Json<infer Body> } }
    ? Body
    : void
  : never;

export type RequestBody<R extends keyof paths, M extends Method> =
  Operation<R, M> extends { requestBody: infer Given } ? (Given extends Json<infer Body> ? Body : FormData) : never;

/** Only the names are checked. Values may come from the address bar, and the server says what is wrong with those. */
export type Query<R extends keyof paths, M extends Method = 'GET'> = R extends unknown
  ? Operation<R, M> extends { parameters: { query?: infer Given } }
    ? { [Name in keyof NonNullable<Given>]?: Params[string] }
    : never
  : never;
