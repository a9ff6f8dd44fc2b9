/** @type {import('next').NextConfig} */
const config = {
  poweredByHeader: false,
  // `npm run types` checks the whole project, of which the pages are a small part.
  typescript: { ignoreBuildErrors: true },
  // Without it, a lock file in a folder above, as under another project's node_modules, would become the root.
  turbopack: { root: import.meta.dirname },
  redirects: () => [{ source: '/help', destination: '/help/findings', permanent: false }],
  images: { unoptimized: true },
};

export default config;
