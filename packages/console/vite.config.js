export default {
  // The content security policy allows no data: URLs.
  build: { assetsInlineLimit: 0, modulePreload: false },
  // Whatever NODE_ENV the CLI or a test run has, the console is the one that ships.
  define: { 'process.env.NODE_ENV': '"production"' },
  oxc: { jsx: { development: false } },
};
