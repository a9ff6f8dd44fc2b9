// A split bundle loses the named exports of a CommonJS package that is imported dynamically, so they pass through here.
export { HttpsProxyAgent } from 'https-proxy-agent';
export { SocksProxyAgent } from 'socks-proxy-agent';
