// Tells flow how each test of jest, vitest, mocha or node:test ends.
'use strict';
const { appendFileSync, readFileSync, readdirSync, existsSync } = require('fs');
const Module = require('module');
const path = require('path');

const RECORDS = path.join(__dirname, 'records');
const INSIDE = 'FLOW_TESTS_RUNNING';
const { stringify } = JSON; // tests replace such functions
const env = process.env;
let runs = 0;

// begin returns the writer of one run's file, or null for a run that a test has started.
function begin(first) {
  if (env[INSIDE] === RECORDS) return null;
  env[INSIDE] = RECORDS;
  return open(first);
}

function open(first) {
  const file = path.join(RECORDS, `${process.pid}-${++runs}.jsonl`);
  const write = (record) => {
    try {
      appendFileSync(file, stringify(record) + '\n');
    } catch (_) {
      // The output still counts.
    }
  };
  write(first);
  return write;
}

function end(write, bailed) {
  if (!bailed) write({ end: true });
  delete env[INSIDE];
}

// writeFile takes the results of a test file in jest's form, which vitest has too.
function writeFile(write, file, tests) {
  for (const test of tests) {
    const outcome = ['passed', 'failed'].includes(test.status) ? test.status : 'skipped';
    const expectedToFail = test.failing && outcome === 'passed';
    const suite = test.ancestorTitles.filter(Boolean).join(' > ');
    write({ file, suite, name: test.title, outcome: expectedToFail ? 'skipped' : outcome });
  }
}

// before has a listener called ahead of a method.
function before(prototype, method, listener) {
  const original = prototype[method];
  prototype[method] = function (...args) {
    listener.apply(this, args);
    return original.apply(this, args);
  };
}

function watchJest({ SummaryReporter }) {
  let write = null;
  before(SummaryReporter.prototype, 'onRunStart', () => {
    write = write || begin({ runner: 'jest' });
  });
  before(SummaryReporter.prototype, 'onRunComplete', (_contexts, results) => {
    if (!write) return;
    for (const file of results.testResults) {
      if (file.testExecError) write({ load_error: true });
      writeFile(write, file.testFilePath, file.testResults);
    }
    end(write, results.numFailedTests > 0 && results.testResults.length < results.numTotalTestSuites);
    write = null;
  });
}

function watchMocha(Runner) {
  const OUTCOMES = { pass: 'passed', fail: 'failed', pending: 'skipped' };
  const writers = new WeakMap();
  before(Runner.prototype, 'emit', function (event, test) {
    if (event === 'start') writers.set(this, begin({ runner: 'mocha' }));
    const write = writers.get(this);
    if (!write) return;
    if (event === 'end') {
      end(write, this.failures > 0 && this.suite._bail);
    } else if (OUTCOMES[event]) {
      const titles = typeof test.titlePath === 'function' ? test.titlePath() : [test.title];
      write({ file: test.file || '', suite: titles.slice(0, -1).join(' > '), name: test.title, outcome: OUTCOMES[event] });
    }
  });
}

// watchVitest adds a JSON report. A flag would replace the reporters that a project has chosen, so then it does not.
function watchVitest() {
  const args = process.argv.slice(2);
  const configs = readdirSync('.').filter((name) => /^vite(st)?\.(config|workspace)\./.test(name));
  const mayChoose = /reporters|outputFile|mergeConfig|from\s+['"]\.|require\(['"]\./;
  const chosen = args.some((arg) => /^(--(reporter|outputFile|config|root|$)|-[cr]$|(bench|list|init)$)/.test(arg));
  if (chosen || configs.some((name) => mayChoose.test(readFileSync(name, 'utf8')))) return;
  if (!existsSync(RECORDS)) return;
  env[INSIDE] = RECORDS;
  const report = path.join(RECORDS, `${process.pid}.vitest`);
  process.argv.push('--reporter=default', '--reporter=json', `--outputFile.json=${report}`);
  process.on('exit', () => {
    let files;
    try {
      files = [...JSON.parse(readFileSync(report, 'utf8')).testResults];
    } catch (_) {
      return; // The output still counts.
    }
    const write = open({ runner: 'vitest' });
    for (const file of files) {
      if (file.status === 'failed' && !file.assertionResults.some((test) => test.status === 'failed')) write({ load_error: true });
      writeFile(write, file.name, file.assertionResults);
    }
    end(write);
  });
}

// watchNodeTest follows the process of one test file. Each of node:test's tests is an asynchronous resource.
// After an exit in the middle, Node itself would report the tests so far, and pass.
function watchNodeTest(isChild) {
  const tests = [];
  let write = isChild ? begin({}) : null;
  let drained = false;
  require('async_hooks').createHook({
    init(_id, type, _trigger, test) {
      if (type !== 'Test' || ['TestHook', 'FileTest'].includes(test.constructor.name)) return;
      tests.push(test);
      if (tests.length !== 2) return; // the first is the root, which a process that only starts others has too
      write = write || begin({});
      if (write) write({ runner: 'node:test' });
    },
  }).enable();
  process.on('beforeExit', () => { drained = true; });
  process.on('exit', (code) => {
    if (!write) return;
    const members = tests.filter((test) => test.parent && !test.filtered);
    const records = members.filter((test) => test.endTime).flatMap(nodeRecord);
    records.forEach((record) => write(record));
    if (code && !records.some((record) => record.outcome === 'failed')) {
      write({ runner: 'node:test' });
      write({ load_error: true });
    }
    if (code || drained || !members.some((test) => test.endTime === null)) end(write);
  });
}

// nodeRecord returns a list of one record, or none for a group that its members speak for.
function nodeRecord(test) {
  const subtests = test.subtests || [];
  const isGroup = test.constructor.name === 'Suite' || subtests.length > 0;
  const outcome = test.skipped || test.isTodo ? 'skipped' : test.passed ? 'passed' : 'failed';
  if (isGroup && (outcome !== 'failed' || subtests.some((member) => !member.passed))) return [];
  const groups = [];
  for (let group = test.parent; group.parent; group = group.parent) groups.unshift(group.name);
  return [{ suite: groups.join(' > '), name: test.name, outcome }];
}

// afterLoading watches the modules whose paths match. It lets go of a version that it does not know.
function afterLoading(watchers) {
  const load = Module.prototype.load;
  Module.prototype.load = function (file) {
    const result = load.apply(this, arguments);
    for (const [pattern, watch] of watchers) {
      try {
        if (pattern.test(file)) watch(this.exports);
      } catch (_) {
        // The output still counts.
      }
    }
    return result;
  };
}

const program = process.argv[1] || '';
if (env[INSIDE] === RECORDS) {
  // A test has started this process.
} else if (env.NODE_TEST_CONTEXT) {
  watchNodeTest(true);
} else if (/[\\/]vitest(\.mjs)?$/.test(program)) {
  watchVitest();
} else {
  if (/jest|mocha|react-scripts/.test(program)) {
    afterLoading([
      [/@jest[\\/]reporters[\\/]build[\\/]index\.js$/, watchJest],
      [/mocha[\\/]lib[\\/]runner\.c?js$/, (exported) => watchMocha(exported.Runner || exported)],
    ]);
  }
  if (/\b(test|spec)\b/.test(path.basename(program))) watchNodeTest(false);
}
