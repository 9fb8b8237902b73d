import type { Command } from 'commander';
import * as E from 'fp-ts/lib/Either.js';
import { examples, EXIT, outputOption, type Finish, type GlobalFlags } from '../command.ts';
import { counted, FORMATS, oneLine, paint, report, type Format } from '../terminal.ts';
import { examine, noFindings, type Findings, type Problem } from './findings.ts';
import { filesOf, readText, STANDARD_INPUT } from './sources.ts';

interface Flags extends GlobalFlags {
  readonly filename: readonly string[];
  readonly output: Format;
}

export function addValidate(program: Command, finish: Finish): void {
  program
    .command('validate')
    .description('check manifests without a cluster')
    .requiredOption('-f, --filename <path...>', 'files, folders, or - for standard input')
    .option('-R, --recursive', 'accepted as in kubectl; folders are always read to any depth')
    .addOption(outputOption(...FORMATS))
    .addHelpText(
      'after',
      examples(
        'kubectl keelson validate -f clusters/prod',
        'kubectl kustomize overlays/prod | kubectl keelson validate -f -',
      ),
    )
    .action(async (_: unknown, command: Command) => {
      const { filename, namespace, output } = command.optsWithGlobals<Flags>();
      const findings = await validate(filename, namespace);
      const valid = findings.problems.length === 0;
      report(output, { valid, ...findings }, describe);
      finish(valid ? EXIT.fine : EXIT.foundProblems);
    });
}

async function validate(paths: readonly string[], namespace: string | undefined): Promise<Findings> {
  const findings = noFindings();
  for (const path of filesOf(paths)) {
    const file = path === STANDARD_INPUT ? '<stdin>' : path;
    const text = await readText(path);
    if (E.isRight(text)) examine(file, text.right, namespace, findings);
    else findings.problems.push({ file, line: 1, column: 1, message: text.left });
  }
  // A pipeline whose earlier step wrote nothing must not pass.
  if (findings.checked + findings.skipped + findings.problems.length === 0)
    throw new Error(
      `there are no manifests in ${paths.join(', ')}; folders are searched for .yaml, .yml and .json files`,
    );
  return findings;
}

function describe({ checked, skipped, problems, serverOnly }: Findings): string[] {
  const others = skipped > 0 ? `, skipped ${counted(skipped, 'other document')}` : '';
  const outcome =
    problems.length > 0 ? paint('red', counted(problems.length, 'problem')) : paint('green', 'no problems');
  return [
    ...(checked > 0 ? [...describeServerOnly(serverOnly).map((line) => paint('dim', line)), ''] : []),
    ...problems.map(describeProblem),
    `Checked ${counted(checked, 'Keelson object')}${others}: ${outcome}.`,
  ];
}

function describeProblem({ file, line, column, object, field, message }: Problem): string {
  const parts = [object, field, message].filter((part) => part !== undefined);
  return `${paint('bold', `${file}:${line}:${column}`)}: ${oneLine(parts.join(': '))}`;
}

function describeServerOnly(rules: Findings['serverOnly']): string[] {
  const { stored = [], library = [] } = Object.groupBy(rules, ({ needs }) => needs);
  return [
    'Only a server can check:',
    ...[...Map.groupBy(stored, ({ kind }) => kind)].map(
      ([kind, own]) => `  ${kind}: rules on changing ${[...new Set(own.map(({ field }) => field))].join(', ')}`,
    ),
    ...library.map(({ kind, field, message }) => `  ${kind}: ${field}: ${message}`),
    '  Whatever depends on other objects: references, overlapping addresses, quotas and permissions',
  ];
}
