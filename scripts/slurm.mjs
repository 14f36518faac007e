// A Slurm cluster of one node, for trying `untangle sweep --slurm`: `node scripts/slurm.mjs [COMMAND...]` starts it, runs
// the command or else a shell, and stops it. It needs Debian's slurmctld, slurmd, slurm-client and munge. It listens on
// loopback only, and its configuration, key, socket and state lie in a temporary folder.
import { spawn, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { availableParallelism, hostname, tmpdir, userInfo } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const PATIENCE_MS = 60_000;

/** Slurm's commands reach the cluster when they run with `env`. `settings` are further lines of slurm.conf. */
export async function startSlurm(settings = []) {
  const { host, address, launcher } = await loopbackHost();
  const home = mkdtempSync(path.join(tmpdir(), 'untangle-slurm-'));
  const inHome = (name) => path.join(home, name);
  const env = { ...process.env, SLURM_CONF: inHome('slurm.conf'), PATH: `${process.env.PATH}:/usr/sbin` };
  const ask = (program, ...args) => spawnSync(program, args, { env, encoding: 'utf8' }).stdout?.trim();
  // munged insists that anyone can reach its socket.
  chmodSync(home, 0o711);
  for (const folder of ['state', 'spool']) mkdirSync(inHome(folder));
  writeFileSync(inHome('munge.key'), randomBytes(128), { mode: 0o600 });
  writeFileSync(
    env.SLURM_CONF,
    [...configuration(inHome, host, address, await freePorts(address, 2)), ...settings, ''].join('\n'),
  );

  const daemons = [];
  const isRunning = (daemon) => daemon.pid && daemon.exitCode === null && daemon.signalCode === null;
  const killAll = () => daemons.filter(isRunning).forEach((daemon) => daemon.kill('SIGKILL'));
  process.once('exit', killAll);
  function start(...command) {
    const [program, ...args] = [...launcher, ...command];
    // In a group of its own, so that Ctrl+C in the command does not end the cluster under it.
    const daemon = spawn(program, args, { env, stdio: ['ignore', 'ignore', 'pipe'], detached: true });
    daemon.log = '';
    daemon.on('error', () => (daemon.log += `${program} is not installed.`));
    daemon.stderr.on('data', (text) => (daemon.log = (daemon.log + text).slice(-2000)));
    daemons.push(daemon);
  }
  async function until(what, probe) {
    for (const end = Date.now() + PATIENCE_MS; !probe();) {
      await sleep(100);
      if (daemons.every(isRunning) && Date.now() < end) continue;
      throw new Error(`Gave up waiting for ${what}.\n${daemons.map(({ log }) => log).join('\n')}`);
    }
  }
  async function stop() {
    try {
      if (daemons.length < 3 || !daemons.every(isRunning)) return;
      ask('scancel', '--partition=main');
      await until('the jobs to end', () => !ask('squeue', '--noheader'));
    } finally {
      const exits = daemons.filter(isRunning).map((daemon) => once(daemon, 'exit'));
      killAll();
      await Promise.all(exits);
      process.off('exit', killAll);
      rmSync(home, { recursive: true, force: true });
    }
  }

  try {
    const files = {
      socket: 'munge.socket',
      'key-file': 'munge.key',
      'pid-file': 'munge.pid',
      'seed-file': 'munge.seed',
    };
    const options = Object.entries(files).map(([option, name]) => `--${option}=${inHome(name)}`);
    start('munged', '--foreground', `--origin=${address}`, ...options);
    await until('munge', () => existsSync(inHome('munge.socket')));
    start('slurmctld', '-D', '-c');
    start('slurmd', '-D', '-N', 'node');
    await until('the node', () => ask('sinfo', '--noheader', '--format=%T') === 'idle');
  } catch (error) {
    await stop();
    throw error;
  }
  return { env, stop };
}

/** Slurm listens wherever the machine's name leads. If that is not loopback, its daemons get a name of their own. */
async function loopbackHost() {
  const { address } = await lookup(hostname(), 4).catch(() => ({ address: '' }));
  if (address.startsWith('127.')) return { host: hostname().split('.')[0], address, launcher: [] };
  const launcher = ['unshare', '--uts', 'sh', '-c', 'hostname localhost && exec "$@"', 'sh'];
  return { host: 'localhost', address: '127.0.0.1', launcher };
}

function configuration(inHome, host, address, [controllerPort, nodePort]) {
  const user = userInfo().username;
  return [
    'ClusterName=untangle',
    `SlurmctldHost=${host}(${address})`,
    `SlurmctldPort=${controllerPort}`,
    `SlurmdPort=${nodePort}`,
    'CommunicationParameters=NoCtldInAddrAny,NoInAddrAny',
    `SlurmUser=${user}`,
    `SlurmdUser=${user}`,
    // A requeued task waits for its credential to expire, which is two minutes by default.
    `AuthInfo=socket=${inHome('munge.socket')},cred_expire=5`,
    `StateSaveLocation=${inHome('state')}`,
    `SlurmdSpoolDir=${inHome('spool')}`,
    `SlurmctldPidFile=${inHome('slurmctld.pid')}`,
    `SlurmdPidFile=${inHome('slurmd.pid')}`,
    // These work in a container, which has no control groups of its own.
    'ProctrackType=proctrack/linuxproc',
    'TaskPlugin=task/none',
    'MpiDefault=none',
    'MailProg=/bin/true',
    'SelectType=select/cons_tres',
    'SelectTypeParameters=CR_CPU',
    'SchedulerParameters=batch_sched_delay=0,sched_interval=1',
    'SlurmdParameters=config_overrides',
    `NodeName=node NodeHostname=${host} NodeAddr=${address} CPUs=${availableParallelism()} RealMemory=4000`,
    'PartitionName=main Nodes=node Default=YES State=UP',
  ];
}

async function freePorts(address, count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, address));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

if (process.argv[1] === import.meta.filename) {
  const [program = process.env.SHELL ?? 'sh', ...args] = process.argv.slice(2);
  const { env, stop } = await startSlurm();
  try {
    console.error(`Slurm is up until ${program} ends, with SLURM_CONF=${env.SLURM_CONF}`);
    const command = spawn(program, args, { env, stdio: 'inherit' });
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => command.kill(signal));
    process.exitCode = (await once(command, 'exit'))[0] ?? 1;
  } finally {
    await stop();
  }
}
