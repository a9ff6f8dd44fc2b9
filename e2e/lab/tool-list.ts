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
};

const KUBERNETES = 'kubernetes-server=1.34';

export const TOOLS = {
  etcd: { conda: 'etcd', version: [['--version'], /Version: 3\.(4\.[1-9]\d|[5-9])/] },
  'kube-apiserver': { conda: KUBERNETES, version: [['--version'], /v1\.34\./] },
  'kube-proxy': { conda: KUBERNETES, version: [['--version'], /v1\.34\./] },
  'kube-proxy-1.17': {
    programs: ['kube-proxy'],
    conda: 'kubernetes-node=1.17.5',
    version: [['--version'], /v1\.17\./],
  },
  kubectl: { conda: 'kubernetes-client=1.34', version: [['version', '--client'], /v1\.3[3-5]\./] },
  helm: { conda: 'kubernetes-helm' },
  promtool: { deb: 'prometheus' },
  initdb: { conda: 'postgresql' },
  postgres: { conda: 'postgresql' },
  jq: { conda: 'jq' },
  chromium: { programs: ['chromium', 'chromium-browser', 'google-chrome'], apt: 'chromium' },
  ip: { apt: 'iproute2' },
  ss: { apt: 'iproute2' },
  nft: { apt: 'nftables' },
  iptables: { apt: 'iptables' },
  unshare: { apt: 'util-linux' },
  nsenter: { apt: 'util-linux' },
  perl: { apt: 'perl-base' },
} satisfies Record<string, Tool>;

export type ToolName = keyof typeof TOOLS;
