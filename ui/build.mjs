// Bundles the dashboard into rows of a C++ table: node build.mjs OUTPUT
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';

const here = import.meta.dirname;
const types = {
  '.css': 'text/css; charset=utf-8',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
};

const { outputFiles } = await build({
  absWorkingDir: here,
  entryPoints: ['src/index.html', 'src/icon.svg', 'src/main.tsx', 'src/**/*.worker.ts'],
  entryNames: '[name]',
  assetNames: '[name]',
  loader: { '.html': 'copy', '.svg': 'copy', '.woff2': 'file' },
  outdir: 'assets',
  publicPath: '/assets',
  bundle: true,
  minify: true,
  format: 'esm',
  target: ['chrome120', 'firefox121', 'safari17'],
  write: false,
});

const rows = outputFiles.map(({ path: file, contents }) => {
  const escaped = Array.from(contents, (byte) => `\\${byte.toString(8)}`).join('');
  return `Asset{"${path.basename(file)}", "${types[path.extname(file)]}", {"${escaped}", ${contents.length}}},\n`;
});
fs.writeFileSync(process.argv[2], rows.join(''));
