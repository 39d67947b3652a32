// Calls the connector's actions, as any other client does.

import { noteCaller, savedToken } from './caller.js';

/** A connector that hangs refuses no connection, so only the time tells. */
export const SHORT_PATIENCE = 5000;

export class Refusal extends Error {
  /** needsRole says that the caller was refused, and not a file or a path. */
  constructor(message, needsRole) {
    super(message);
    this.needsRole = needsRole;
  }
}

export class Silence extends Error {
  constructor() {
    super('The connector does not answer.');
  }
}

export async function post(parameters, { patience, token = savedToken() } = {}) {
  const response = await fetch('./', {
    method: 'POST',
    headers: { 'Longshore-Caller': 'true', ...token && { Authorization: `Bearer ${token}` } },
    body: new URLSearchParams({ ...parameters, ResponseFormat: 'json' }),
    signal: patience && AbortSignal.timeout(patience),
  }).catch(silent);
  if (token === savedToken()) noteCaller(response.headers);
  return response;
}

export async function dataOf(response) {
  const data = (await response.json().catch(silent)).autnresponse.responsedata;
  if (!data.error?.errorcode) return data;
  const needsRole = response.headers.get('Longshore-Refused') === 'true';
  const message = data.error.errorstring.$;
  // Where a token can get the caller in, the advice on how to edit the config would only mislead.
  const needsToken = needsRole && response.headers.get('Longshore-Takes-Tokens') === 'true';
  throw new Refusal(needsToken ? `${message.split(/[.;]\s/)[0]}. Sign in with a token that has the role.` : message, needsRole);
}

function silent() {
  throw new Silence();
}

/** With a patience of 0, it waits for as long as the action takes. */
export async function call(action, parameters = {}, patience = SHORT_PATIENCE) {
  return dataOf(await post({ action, ...parameters }, { patience: patience || undefined }));
}

/** The child elements of that name, each with its attributes as plain keys. */
export function all(parent, name) {
  return [parent?.[name] ?? []].flat().map(element =>
    Object.fromEntries(Object.entries(element).map(([key, value]) => [key.replace(/^@/, ''), value])));
}

export function one(parent, name) {
  return all(parent, name)[0];
}

/** What actions name a task's file or folder by. XML has no control characters, so those cross as U+F0000 plus their code. */
export function identifierOf(task, reference) {
  const id = document.implementation.createDocument(null, 'id').documentElement;
  id.setAttribute('s', task);
  id.setAttribute('r', reference.replace(/[\0-\x1f]/g, control => String.fromCodePoint(0xf0000 + control.charCodeAt(0))));
  return btoa(String.fromCharCode(...new TextEncoder().encode(new XMLSerializer().serializeToString(id))));
}
