import type { KubeSettings } from '@/lib/kube/config';

type Text = 'kubeconfig' | 'context' | 'cluster' | 'user' | 'server' | 'token' | 'as' | 'asUid';
type Tls = 'certificateAuthority' | 'clientCertificate' | 'clientKey' | 'tlsServerName';
export type KubectlFlags = { [Flag in Text | Tls]?: string } & {
  asGroup?: string[];
  requestTimeout?: number;
  insecureSkipTlsVerify?: true | string;
};

/** An empty text clears what the kubeconfig gives inline, which would otherwise win over a file. */
const file = (field: string, path?: string) => path && { [field]: path, [`${field}-data`]: '' };

export function kubeSettingsOf(flags: KubectlFlags): KubeSettings {
  const {
    kubeconfig,
    context,
    server,
    token,
    as,
    asUid,
    asGroup,
    tlsServerName,
    insecureSkipTlsVerify: insecure,
  } = flags;
  const cluster = {
    ...file('certificate-authority', flags.certificateAuthority),
    ...(tlsServerName && { 'tls-server-name': tlsServerName }),
    ...(insecure && { 'insecure-skip-tls-verify': insecure !== 'false' }),
  };
  const user = {
    // Else the API server would take the kubeconfig's certificate, and ignore the token.
    ...(token && {
      token,
      tokenFile: '',
      'client-certificate': '',
      'client-certificate-data': '',
      'client-key': '',
      'client-key-data': '',
    }),
    ...file('client-certificate', flags.clientCertificate),
    ...file('client-key', flags.clientKey),
    ...(as && { as }),
    ...(asUid && { 'as-uid': asUid }),
    ...(asGroup && { 'as-groups': asGroup }),
  };
  return {
    kubeconfig,
    context,
    apiServer: server,
    requestTimeoutMs: flags.requestTimeout,
    overrides: { clusterName: flags.cluster, userName: flags.user, cluster, user },
  };
}
