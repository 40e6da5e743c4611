import { Cell } from './cell';

export type Arguments = Record<string, unknown>;

export const connection = new Cell<'open' | 'lost' | 'locked'>('open');

/** Rises with each change that this page makes. */
export const ownChanges = new Cell(0);

export class ApiError extends Error {
  constructor(
    message: string,
    /** The name of the server's ErrorCode, or "unreachable". */
    readonly code: string,
  ) {
    super(message);
  }
}

// Unlike a cookie, local storage is not shared with the other ports of this host.
const KEY = 'lumen.key';

/** Takes the key, or a ticket for it, out of the link that `lumen ui` made. */
export async function unlock(): Promise<void> {
  const link = new URLSearchParams(location.hash.slice(1));
  const given = link.get('key');
  const secret = given ?? link.get('ticket');
  if (secret) {
    history.replaceState(null, '', location.pathname + location.search);
    // Any page can make up a link, so the server is asked before a key that is kept gives way to another.
    const needsNoCheck = given && /^\w+$/.test(given) && (localStorage.getItem(KEY) ?? given) === given;
    const key = needsNoCheck ? given : await post<string>('/ui/key', {}, secret).catch(() => null);
    if (key) localStorage.setItem(KEY, key);
  }
  connection.set(localStorage.getItem(KEY) ? 'open' : 'locked');
}

export async function post<Result>(path: string, body: Arguments, key = localStorage.getItem(KEY)): Promise<Result> {
  let response: Response;
  let answer: { ok: boolean; result: Result; error: string };
  try {
    response = await fetch(path, {
      method: 'POST',
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
    answer = await response.json();
  } catch {
    connection.set('lost');
    throw new ApiError('The dashboard’s server does not answer. Start it again with “lumen ui”.', 'unreachable');
  }
  // The answer to another key says nothing of the one that is kept.
  if (key === localStorage.getItem(KEY)) connection.set(response.status === 401 ? 'locked' : 'open');
  if (!answer.ok) throw new ApiError(answer.error, response.headers.get('lumen-error') ?? '');
  return answer.result;
}

/** Runs an operation of the table. Arguments that are null or undefined are left out. */
export async function call<Result>(operation: string, given: Arguments = {}): Promise<Result> {
  const present = Object.entries(given).filter(([, value]) => value !== null && value !== undefined);
  const result = await post<Result & object>(`/v1/operations/${operation}`, Object.fromEntries(present));
  // A shared server may hold a change for review.
  if ('proposed' in result)
    throw new ApiError('Nothing has changed yet: this waits for the owner’s review.', 'proposed');
  return result;
}

/** Runs something that writes, and then has every view read anew. */
export async function changing<Result>(action: () => Promise<Result>): Promise<Result> {
  try {
    return await action();
  } finally {
    ownChanges.set(ownChanges.get() + 1);
  }
}

export function messageOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  // Not an id or a parameter's name.
  const sentence = message.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase());
  return sentence + (/[.?]$/.test(message) ? '' : '.');
}
