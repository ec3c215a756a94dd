import { element } from './markup.ts';
import style from './report.css?raw';

/** The page runs no script and fetches nothing. */
const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

/** A self-contained page. `parts` are markup. */
export function htmlDocument(title: string, parts: readonly string[]): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
${element('title', title)}
<style>${style}</style>
${element('h1', title)}
${parts.join('\n')}
</html>
`;
}
