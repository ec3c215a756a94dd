// Why Redis cannot be used, in our own words. A server's reply is never relayed: it may quote the arguments of the
// command, whole or cut short, and those of AUTH and HELLO hold the password.

/** An error of ioredis or of the socket under it. */
type RedisFault = Error & { readonly code?: string; readonly command?: { readonly name?: string } };

const CLUSTER = 'it is part of a Redis Cluster, and a queue needs a single server';
const REPLICA = 'it is a read-only replica; give the address of its primary';

/** Replies that waiting does not change. Within a script, a reply's code need not come first. */
const LASTING: readonly (readonly [RegExp, string])[] = [
  [/^ERR unknown command/, 'it does not know the command COMMAND, or has it disabled'],
  [/\bWRONGPASS\b|invalid password/, 'the user name or password is wrong (WRONGPASS)'],
  [/\bNOAUTH\b/, 'it needs a password; set TOPOKERNEL_REDIS_PASSWORD (NOAUTH)'],
  [/\bNOPERM\b|user executing the script|ACL failure/, 'the user may not run COMMAND on keys topokernel:* (NOPERM)'],
  [/^DENIED\b/, 'it is in protected mode, and serves other machines only once it has a password (DENIED)'],
  [/^(CROSSSLOT|MOVED|ASK|CLUSTERDOWN)\b|in cluster mode/, CLUSTER],
  [/\bREADONLY\b/, REPLICA],
  [/DB index is out of range/, 'it has no database of that number'],
];

const PASSING: readonly (readonly [RegExp, string])[] = [
  [/\bOOM\b/, 'it has reached its maxmemory (OOM)'],
  [/\bMISCONF\b/, 'it cannot save to its disk, and takes no writes until it can (MISCONF)'],
  [/^(BUSY|LOADING)\b/, 'it is busy with a script or with loading its data'],
  [/max number of clients/, 'it has reached its maxclients'],
];

const UNTRUSTED = /SELF_SIGNED|UNABLE_TO_(VERIFY_LEAF|GET_ISSUER)|UnknownIssuer/;

/** Whether the server answered with an error, as opposed to not answering. */
export function isRefusal(error: RedisFault): boolean {
  return error.name === 'ReplyError';
}

export function isLastingRefusal(error: RedisFault): boolean {
  return isRefusal(error) && LASTING.some(([reply]) => reply.test(error.message));
}

export function describeRedisFault(error: RedisFault): string {
  const { code, message } = error;
  if (isRefusal(error)) {
    const known = [...LASTING, ...PASSING].find(([reply]) => reply.test(message))?.[1];
    return (known ?? 'it refused COMMAND').replace('COMMAND', error.command?.name?.toUpperCase() ?? 'a command');
  }
  if (UNTRUSTED.test(`${code} ${message}`)) {
    return 'its certificate is not trusted; name the file of its authority in NODE_EXTRA_CA_CERTS';
  }
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID') return 'its certificate is for another host name';
  if (code === 'ECONNRESET') return 'it hung up (ECONNRESET); a server with TLS needs rediss://';
  return code ?? message;
}

/** Why the server that gave this reply to INFO cannot hold a queue, if it cannot. */
export function unfitness(info: string): string | undefined {
  if (/^cluster_enabled:1/m.test(info)) return CLUSTER;
  if (/^\w+_mode:sentinel/m.test(info)) return 'it is a Sentinel; give the address of the server that it watches';
  return /^role:slave/m.test(info) ? REPLICA : undefined;
}
