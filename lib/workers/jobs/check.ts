import { Catalog } from '@/lib/catalog/catalog';
import type { Component } from '@/lib/catalog/component';
import { InputError, invalid } from '@/lib/model/input-error';
import type { PolicyFile } from '@/lib/model/policy';
import { checkRequestSchema } from '@/lib/model/preflight';
import { decodeText } from '@/lib/model/text';
import { Policy } from '@/lib/policy/policy';
import { check, type ClusterNow } from '@/lib/preflight/check';
import { portNumbersOf } from '@/lib/preflight/planned';

type Input = Omit<ClusterNow, 'views'> & { body: Uint8Array; components: Component[]; policy?: PolicyFile };
/** Gives the cluster's nodes, a slice at a time, with only the sockets on some port numbers. */
type NextViews = (ports: Set<number>) => Promise<ClusterNow['views'] | undefined>;

function parseRequest(body: Uint8Array) {
  let json: unknown;
  try {
    json = JSON.parse(decodeText(body));
  } catch {
    throw new InputError('Malformed JSON in request body');
  }
  const { data, error } = checkRequestSchema.safeParse(json);
  if (error) throw invalid(error);
  return data;
}

/** Takes the request's body and gives the response's. */
export async function checkManifests({ body, components, policy: own, ...cluster }: Input, nextViews: NextViews) {
  const request = parseRequest(body);
  const ports = portNumbersOf(request.manifests);
  const views: ClusterNow['views'] = [];
  for (let slice; (slice = await nextViews(ports));) views.push(...slice);
  const file = request.policy ?? own;
  const result = check(request, { ...cluster, views }, new Catalog(components), file && new Policy(file, Date.now()));
  return new TextEncoder().encode(JSON.stringify(result));
}
