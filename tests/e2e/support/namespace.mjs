// Linux namespaces, which give a test a network or a mount table of its own with no privilege.

/** The `skip` option of a test that needs them. On Linux such a test always runs, and fails if it cannot. */
export const skipWithoutNamespaces = process.platform !== 'linux' && 'only Linux has namespaces';

// What `ip link set lo up` does, since not every machine has `ip`: SIOCSIFFLAGS with IFF_UP.
const LOOPBACK_UP = `python3 -c "import fcntl, socket, struct
fcntl.ioctl(socket.socket(), 0x8914, struct.pack('16sh22x', b'lo', 1))"`;

// Runs a shell script as the root of a new user namespace, and then `command` as the same process.
const unshared = (kind, script, command) => [
  'unshare',
  ['--map-root-user', kind, 'sh', '-ec', `${script}\nexec "$@"`, 'sh', ...command],
];

/** The program and arguments that run `command` where the only network is a loopback of its own. */
export const offline = (command) => unshared('--net', LOOPBACK_UP, command);

/** The same with no network at all, which is quicker to set up. */
export const unplugged = (command) => unshared('--net', '', command);

/** A function like `offline`, whose commands join the network that `offline` made for the process `pid`. */
export const inNetworkOf = (pid) => (command) => [
  'nsenter',
  ['--target', String(pid), '--user', '--net', '--preserve-credentials', ...command],
];

/** The program and arguments that run `command` bound by file modes, as the superuser is not. */
export const unprivileged = ([program, ...args]) =>
  process.getuid() === 0 ? ['unshare', ['--user', program, ...args]] : [program, args];

/** The program and arguments that run `command` after `script`, whose mounts nothing else sees. */
export const withMounts = (script, command) => unshared('--mount', script, command);
