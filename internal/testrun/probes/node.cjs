// Tells flow how each test of jest, vitest or mocha ends, and whether a test of node:test ends the process.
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

function end(write) {
  write({ end: true });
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
    end(write);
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
      end(write);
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
  if (env[INSIDE] === RECORDS || !existsSync(RECORDS)) return;
  env[INSIDE] = RECORDS;
  const report = path.join(RECORDS, `${process.pid}.vitest`);
  process.argv.push('--reporter=default', '--reporter=json', `--outputFile.json=${report}`);
  process.on('exit', () => {
    if (!existsSync(report)) return;
    const write = open({ runner: 'vitest' });
    for (const file of JSON.parse(readFileSync(report, 'utf8')).testResults) {
      if (file.status === 'failed' && !file.assertionResults.some((test) => test.status === 'failed')) write({ load_error: true });
      writeFile(write, file.name, file.assertionResults);
    }
    end(write);
  });
}

// watchNodeTest tells of an exit in a test. node:test would report the tests so far, and pass.
function watchNodeTest() {
  if (env[INSIDE] === RECORDS) return;
  env[INSIDE] = RECORDS;
  before(process, 'exit', () => {
    const limit = Error.stackTraceLimit;
    Error.stackTraceLimit = 100;
    const callers = String(new Error().stack).split('\n').slice(3);
    Error.stackTraceLimit = limit;
    const inTest = callers.some((line) => /\bTest\.run\w* \(node:/.test(line));
    const isCleanUp = callers.some((line) => line.includes('TestHook.')) || /\(node:/.test(callers[0]);
    if (inTest && !isCleanUp) open({ stopped: 'node:test' });
  });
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
if (env.NODE_TEST_CONTEXT) {
  watchNodeTest();
} else if (/[\\/]vitest(\.mjs)?$/.test(program)) {
  watchVitest();
} else if (/jest|mocha|react-scripts/.test(program) && env[INSIDE] !== RECORDS) {
  afterLoading([
    [/@jest[\\/]reporters[\\/]build[\\/]index\.js$/, watchJest],
    [/mocha[\\/]lib[\\/]runner\.c?js$/, (exported) => watchMocha(exported.Runner || exported)],
  ]);
}
