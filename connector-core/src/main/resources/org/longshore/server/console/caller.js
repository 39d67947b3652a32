// Keeps this tab's token, and shows which role the connector gives the caller.

import { byId } from './dom.js';

export const canBeAToken = text => /^[!-~]+$/.test(text);

export function savedToken() {
  const token = sessionStorage.getItem('token');
  return token && canBeAToken(token) ? token : null;
}

export function saveToken(token) {
  sessionStorage.setItem('token', token);
}

/** The page is loaded again, so that nothing which the token has opened stays in it. */
export function signOut() {
  sessionStorage.removeItem('token');
  location.replace(location.pathname);
}

/** Takes the headers of any answer. */
export function noteCaller(headers) {
  if (!headers.has('Longshore-Roles')) return;
  // The connector's token has been changed since this tab signed in.
  if (headers.get('Longshore-Unknown-Token') === 'true') signOut();
  const roles = headers.get('Longshore-Roles').split(',').filter(role => ['Query', 'Admin'].includes(role));
  const text = roles.length === 0 ? 'No role' : `Role: ${roles.join(' and ')}${roles.includes('Admin') ? '' : ' (read-only)'}`;
  if (byId('role').textContent !== text) byId('role').textContent = text;
  byId('sign-out').hidden = !savedToken();
  byId('sign-in').hidden = Boolean(savedToken()) || roles.length === 2;
}
