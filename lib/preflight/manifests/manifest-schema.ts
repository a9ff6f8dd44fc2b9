// The fields of a manifest that decide where it collides. A value that cannot be read is refused: to skip it would pass the check.
import { z } from 'zod';
import { nodeSelectorTermSchema, tolerationSchema } from '@/lib/model/preflight';

const list = <T extends z.ZodType>(item: T) => z.array(item).max(1000).nullish();

const BAD_PORT = 'expected a port from 1 to 65535';
const port = z.preprocess(
  (value) => (typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value),
  z.int(BAD_PORT).min(0, BAD_PORT).max(65535, BAD_PORT),
);
const protocol = z
  .string()
  .regex(/^(tcp|udp|sctp|)$/i, 'expected TCP, UDP or SCTP')
  .nullish();
/** Kubernetes reads YAML 1.1, in which `yes` and `on` are true. */
const flag = z.union([z.boolean(), z.stringbool()], 'expected true or false');
const scalar = z.union([z.string(), z.number(), z.boolean()], 'expected text').transform(String);

const target = z.object({ port: z.union([port, z.string()], BAD_PORT), host: z.string().nullish() }).nullish();
const probe = z.object({ httpGet: target, tcpSocket: target, grpc: target }).nullish();

/** Its image, command and environment pass unchecked: they only add to what is declared. */
const container = z.looseObject({
  name: scalar.nullish(),
  restartPolicy: z.string().nullish(),
  ports: list(
    z.object({
      name: scalar.nullish(),
      containerPort: port,
      hostPort: port.nullish(),
      hostIP: z.string().nullish(),
      protocol,
    }),
  ),
  livenessProbe: probe,
  readinessProbe: probe,
  startupProbe: probe,
});

const requiredAffinity = z.object({ nodeSelectorTerms: list(nodeSelectorTermSchema) }).nullish();

export const podSpecSchema = z.object({
  hostNetwork: flag.nullish(),
  containers: z.array(container, 'expected a list of containers').max(100),
  initContainers: z.array(container).max(100).nullish(),
  volumes: z.unknown().optional(),
  nodeName: z.string().nullish(),
  nodeSelector: z.record(z.string(), scalar).nullish(),
  affinity: z
    .object({ nodeAffinity: z.object({ requiredDuringSchedulingIgnoredDuringExecution: requiredAffinity }).nullish() })
    .nullish(),
  tolerations: list(tolerationSchema),
});

export const serviceSpecSchema = z.object({
  ports: list(z.object({ port, nodePort: port.nullish(), protocol })),
  healthCheckNodePort: port.nullish(),
  type: z.unknown().optional(),
  allocateLoadBalancerNodePorts: z.unknown().optional(),
  externalTrafficPolicy: z.unknown().optional(),
  externalIPs: z.array(z.string()).max(100).nullish(),
});
