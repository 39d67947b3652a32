// Has the browser save a file, or one of its versions.

import { dataOf, post } from './actions.js';
import { savedToken } from './caller.js';

/** The parameters are those of the action View. */
export async function download(parameters, name) {
  const view = { action: 'View', ...parameters };
  const link = Object.assign(document.createElement('a'), { download: name });
  // A link would save a refusal as if it were the file, so the answer is looked at first.
  const response = await post(savedToken() ? view : { ...view, Range: 'bytes=0-0' });
  if (response.status === 200 && !response.headers.has('Content-Disposition')) await dataOf(response);
  if (savedToken()) {
    // A link cannot carry the token.
    link.href = URL.createObjectURL(await response.blob());
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  } else {
    await response.body.cancel();
    link.href = `./?${new URLSearchParams(view)}`;
  }
  link.click();
}
