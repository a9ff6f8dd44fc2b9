export type Tool = {
  /** The names that its program goes by; by default the tool's own. */
  programs?: string[];
  /** Where the version matters: the arguments that print it, and what they must print. */
  version?: [args: string[], pattern: RegExp];
  /** Tools with the same conda-forge package share one environment. */
  conda?: string;
  apt?: string;
  /** A Debian package that is only unpacked into the cache, since installing it would start a service. */
  deb?: string;
  /** Debian packages of shared libraries, unpacked along with `deb`. */
  libraries?: string[];
};

/** The release of the lab's API server, kubelet and kube-proxy. */
export const KUBERNETES_RELEASE = process.env.LAB_KUBERNETES ?? '1.34';

const KUBERNETES: Tool = {
  conda: `kubernetes-server=${KUBERNETES_RELEASE}`,
  version: [['--version'], new RegExp(`v${KUBERNETES_RELEASE}\\.`)],
};

export const TOOLS = {
  etcd: { conda: 'etcd', version: [['--version'], /Version: 3\.(4\.[1-9]\d|[5-9])/] },
  'kube-apiserver': KUBERNETES,
  'kube-proxy': KUBERNETES,
  'kube-proxy-1.17': {
    programs: ['kube-proxy'],
    conda: 'kubernetes-node=1.17.5',
    version: [['--version'], /v1\.17\./],
  },
  kubectl: { conda: 'kubernetes-client=1.34', version: [['version', '--client'], /v1\.3[3-5]\./] },
  helm: { conda: 'kubernetes-helm' },
  'helm-3': { programs: ['helm'], conda: 'kubernetes-helm=3', version: [['version'], /"v3\./] },
  'helm-4': { programs: ['helm'], conda: 'kubernetes-helm=4', version: [['version'], /"v4\./] },
  'node-24': { programs: ['node'], conda: 'nodejs=24', version: [['--version'], /^v24\./] },
  actionlint: { conda: 'actionlint' },
  'docker-registry': { deb: 'docker-registry' },
  buildah: { apt: 'buildah' },
  mmdebstrap: { apt: 'mmdebstrap' },
  mke2fs: { apt: 'e2fsprogs' },
  qemu: { programs: ['qemu-system-x86_64'], apt: 'qemu-system-x86' },
  busybox: { deb: 'busybox-static' },
  sshd: { deb: 'openssh-server', libraries: ['libwrap0'] },
  ssh: { apt: 'openssh-client' },
  'ssh-keygen': { apt: 'openssh-client' },
  openssl: { apt: 'openssl' },
  promtool: { deb: 'prometheus' },
  alertmanager: { programs: ['prometheus-alertmanager', 'alertmanager'], deb: 'prometheus-alertmanager' },
  initdb: { conda: 'postgresql' },
  postgres: { conda: 'postgresql' },
  pgbouncer: { deb: 'pgbouncer', libraries: ['libc-ares2', 'libevent-2.1-7'] },
  script: { apt: 'bsdutils' },
  zsh: { apt: 'zsh' },
  fish: { apt: 'fish' },
  jq: { conda: 'jq' },
  chromium: { programs: ['chromium', 'chromium-browser', 'google-chrome'], apt: 'chromium' },
  ip: { apt: 'iproute2' },
  ss: { apt: 'iproute2' },
  nft: { apt: 'nftables' },
  iptables: { apt: 'iptables' },
  unshare: { apt: 'util-linux' },
  nsenter: { apt: 'util-linux' },
  portmap: { programs: ['../lib/cni/portmap'], deb: 'containernetworking-plugins' },
  time: { apt: 'time' },
  xz: { apt: 'xz-utils' },
  perl: { apt: 'perl-base' },
} satisfies Record<string, Tool>;

export type ToolName = keyof typeof TOOLS;
