import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '@/e2e/lab/root';
import { version } from '@/package.json';
import { baseFlags } from './base-images';
import type { Buildah } from './buildah';

/** The chart's default, as containerd spells it. */
export const IMAGE = `docker.io/library/portlight:${version}`;
export const AGENT_IMAGE = `docker.io/library/portlight-agent:${version}`;

const dockerfile = () => [...baseFlags(), `--file=${ROOT}/deploy/Dockerfile`, ROOT];

/** From the sources, which takes minutes. */
export const buildImage = (buildah: Buildah) => buildah.build(IMAGE, ...dockerfile());

/** Takes seconds, since the checkout's own build of the command replaces the build stage. */
export function buildAgentImage(buildah: Buildah) {
  const built = join(buildah.folder, 'built');
  for (const name of ['bin', 'dist', 'LICENSE', 'package.json'])
    cpSync(join(ROOT, name), join(built, 'app', name), { recursive: true });
  return buildah.build(AGENT_IMAGE, '--target=agent', `--build-context=build=${built}`, ...dockerfile());
}
