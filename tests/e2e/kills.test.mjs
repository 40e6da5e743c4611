// Eight processes write to one project, and each is killed at a random moment and replaced. `./dev faults` raises
// LUMEN_KILLS. LUMEN_SEED fixes what each writer asks for, though not how the system interleaves them.
import assert from 'node:assert/strict';
import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { dataFolder, query } from './support/stores.mjs';
import { idOf, sleep, WORDS_ONLY, World } from './support/world.mjs';

const KILLS = Number(process.env.LUMEN_KILLS ?? 24);
const SEED = Number(process.env.LUMEN_SEED ?? 1);
const WRITERS = 8;
const KILLS_BETWEEN_CHECKS = 100;
const LONG_ENOUGH_TO_BE_IDLE = 150;
const WORDS = 'cache queue invoice deploy retry schema token upload worker billing timeout locale'.split(' ');

/** One process from its start to its kill. It adds what is acknowledged to `ledger`. */
class Life {
  #draws = 0;
  #texts = 0;

  constructor(world, ledger, number) {
    Object.assign(this, { world, ledger, number });
  }

  random() {
    return hash('sha256', `${SEED} ${this.number} ${this.#draws++}`, 'buffer').readUInt32BE() / 2 ** 32;
  }

  pick(list) {
    return list[Math.floor(this.random() * list.length)];
  }

  /** No two are the same. A long one has passages that are left to whichever server is idle. */
  text() {
    const words = Array.from({ length: this.pick([4, 4, 8, 8, 8, 200]) }, () => this.pick(WORDS));
    return `Note ${this.number}.${++this.#texts}: ${words.join(' ')}`;
  }

  async write(tool, args, state = 'active') {
    const reply = await this.server.call(tool, args);
    const written = { id: args.id ?? idOf(reply), content: args.content, state };
    this.ledger.acknowledged.push(written);
    return written.id;
  }

  async step() {
    const { shared, acknowledged } = this.ledger;
    const fields = () => ({ content: this.text(), tags: [this.pick(WORDS)] });
    const kind = this.pick(['save', 'edit', 'edit', 'edit', 'forget', 'supersede', 'rest']);
    if (kind === 'rest') return sleep(LONG_ENOUGH_TO_BE_IDLE);
    if (kind === 'edit' && shared.length > 0) {
      return this.write('update_memory', { id: this.pick(shared.slice(-WRITERS)), ...fields() });
    }
    const id = await this.write('remember', fields());
    if (kind === 'forget') return this.write('forget', { id }, 'trashed');
    if (kind !== 'supersede') return shared.push(id);
    await this.write('remember', { ...fields(), supersedes: id });
    acknowledged.push({ id, state: 'superseded' });
  }

  // The kill follows a number of steps and a part of a usual step's time, so a slow machine tests the same moments.
  async run() {
    this.server = this.world.start({ env: this.pick([{}, WORDS_ONLY]) });
    const fatalStep = this.pick([0, 1, 2, 3, 4, 5]);
    const delay = this.random();
    try {
      for (let step = 0; ; step++) {
        if (step === fatalStep) sleep(delay * this.pick(this.ledger.stepTimes)).then(() => this.server.kill());
        const start = performance.now();
        await Promise.race([step === 0 ? this.server.initialize() : this.step(), this.server.ended]);
        if (this.server.process.signalCode || this.server.process.exitCode !== null) break;
        this.ledger.stepTimes = [...this.ledger.stepTimes.slice(-50), performance.now() - start];
      }
    } catch (error) {
      if (error.message !== 'the server ended') throw error;
    }
    assert.deepEqual(await this.server.ended, [null, 'SIGKILL']);
  }
}

function assertNothingLost(file, acknowledged) {
  const history = Map.groupBy(query(file, 'SELECT id, content, state FROM revisions'), (revision) => revision.id);
  const isKept = ({ id, content, state }) =>
    history.get(id)?.some((revision) => revision.state === state && (!content || revision.content === content));
  assert.deepEqual(
    acknowledged.filter((written) => !isKept(written)),
    [],
  );
  const fields = 'id, state, superseded_by, title, tags, content';
  assert.deepEqual(
    query(file, `SELECT ${fields}, revision, revision AS count FROM memories ORDER BY id`),
    query(file, `SELECT ${fields}, max(revision) AS revision, count(*) AS count FROM revisions GROUP BY id`),
  );
  const halfSuperseded = `SELECT id FROM memories WHERE state = 'superseded'
    AND superseded_by NOT IN (SELECT id FROM memories)`;
  assert.deepEqual(query(file, halfSuperseded), []);
}

/** Each stored vector is the one that a copy of the store computes anew. Returns how many there are. */
function assertNoVectorStale(world, file) {
  const [data, copy] = [dataFolder(world), world.path('copy')];
  fs.rmSync(copy, { recursive: true, force: true });
  fs.cpSync(data, copy, { recursive: true, filter: (name) => path.basename(name) !== 'backups' });
  world.ok(['reindex'], { env: { LUMEN_DATA_DIR: copy } });
  const sql = "SELECT key || ' ' || hex(vector) || hex(signs) AS line FROM vectors LEFT JOIN word_vectors USING (key)";
  const vectorsIn = (store) => new Set(query(store, sql).map((row) => row.line));
  const stored = vectorsIn(file);
  const stale = stored.difference(vectorsIn(path.join(copy, path.relative(data, file))));
  assert.deepEqual([...stale], []);
  return stored.size;
}

test(`${KILLS} kills among ${WRITERS} writers lose nothing that was acknowledged (seed ${SEED})`, async (t) => {
  const world = new World(t);
  const ledger = { acknowledged: [], shared: [], stepTimes: [20] };
  let kills = 0;
  while (kills < KILLS) {
    const nextCheck = Math.min(KILLS, kills + KILLS_BETWEEN_CHECKS);
    const keepWriting = async () => {
      while (kills < nextCheck) await new Life(world, ledger, ++kills).run();
    };
    await Promise.all(Array.from({ length: WRITERS }, keepWriting));

    // Doctor runs SQLite's integrity check, and compares the word index, the filters and the vectors with the rows.
    assert.match(world.ok(['doctor']), /ok +project shop/);
    const file = world.storeFile();
    assertNothingLost(file, ledger.acknowledged);
    const vectors = assertNoVectorStale(world, file);
    assert.ok(ledger.acknowledged.length > 0 && vectors > 0);
    const [{ revisions }] = query(file, 'SELECT count(*) AS revisions FROM revisions');
    t.diagnostic(`${kills} kills: ${ledger.acknowledged.length} of ${revisions} acknowledged, ${vectors} vectors`);
  }
});
