import clsx from "clsx";
import Link from "next/link";
import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { Button, buttonStyle } from "@/components/ui/button";
import { Card } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import type { KindChoice } from "@/lib/formats/kinds/registry";
import type { ImportJobInfo } from "@/lib/importing/import-jobs";
import { changedAnything } from "@/lib/importing/summary";
import { formatOptionsForBrowser } from "@/lib/option-names";
import type { Destination } from "./import-form";
import { ImportOutcome } from "./import-outcome";
import { type RowChoices, RowOptions } from "./row-options";
import { type TableChoice, TableMapping } from "./table-mapping";
import { useImportJob } from "./use-import-job";

interface Props {
  kinds: KindChoice[];
  firstJob: ImportJobInfo;
  destination: Destination;
  onLeave: (wasImported: boolean) => void;
}

export function ImportPreview({ kinds, firstJob, destination, onLeave }: Props): ReactNode {
  const { job, isBusy, failure, request } = useImportJob(firstJob);
  const [choices, setChoices] = useState<TableChoice[]>([]);
  const [rowChoices, setRowChoices] = useState<RowChoices>({});
  const [isTyping, setIsTyping] = useState(false);
  const [isImporting, setIsImporting] = useState(false);
  const { summary, tables } = job;
  const isDone = summary?.isDryRun === false;
  const problem = failure ?? job.error;
  // A text field commits on blur, which starts a preview between the press and the release of a click on
  // Import. So the button stays enabled from the first keystroke until that preview ends.
  const hasChoices = choices.length > 0 || Object.keys(rowChoices).length > 0;
  const canImport = isBusy ? hasChoices && !isImporting : isTyping || (summary !== null && problem === null);

  // The button that was pressed is gone, so the keyboard's place moves here.
  const top = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => top.current?.focus(), [isDone]);

  function preview(nextChoices: TableChoice[], nextRowChoices: RowChoices): void {
    setChoices(nextChoices);
    setRowChoices(nextRowChoices);
    setIsImporting(false);
    request({ ...destination, ...nextRowChoices, tables: nextChoices, dryRun: true });
  }

  function choose(choice: TableChoice): void {
    preview([...choices.filter(({ names }) => !names.includes(choice.names[0]!)), choice], rowChoices);
  }

  function startImport(): void {
    setIsImporting(true);
    request({ ...destination, ...rowChoices, tables: choices });
  }

  const name = `“${summary?.dataset.name ?? destination.dataset}”`;
  const title = !isDone
    ? `Preview of the import into ${name}`
    : changedAnything(summary)
      ? `Imported into ${name}`
      : `Nothing changed: ${name} has all of this already`;
  return (
    <>
      <div ref={top} tabIndex={-1} className="outline-none">
        <Card
          title={title}
          description={
            !isDone && "Nothing is stored until you import, and an import that fails stores nothing."
          }
          actions={
            <div className="flex flex-wrap gap-2">
              <Button disabled={isBusy && isImporting} onClick={() => onLeave(isDone)}>
                {isDone ? "Import more" : "Back"}
              </Button>
              {isDone ? (
                <Link href={`/datasets/${summary.dataset.id}`} className={buttonStyle({ tone: "primary" })}>
                  Open the dataset
                </Link>
              ) : (
                <Button tone="primary" disabled={!canImport} onClick={startImport}>
                  Import
                </Button>
              )}
            </div>
          }
        >
          {/* The last outcome keeps its room meanwhile, so that the controls below do not jump. */}
          <div role="status" className="grid *:col-start-1 *:row-start-1 *:min-w-0">
            {isBusy && (
              <label className="flex flex-col gap-1.5 self-start text-sm text-muted">
                {isImporting ? "Importing" : "Previewing"}: {failure ?? job.stage ?? "Waiting for a worker"}
                <progress value={job.status === "running" ? job.progress : 0} />
              </label>
            )}
            {/* A long list of invalid rows must not push the controls off the screen. */}
            <div
              role="group"
              aria-label="Result"
              tabIndex={problem ? 0 : undefined}
              className={clsx(problem && "max-h-96 overflow-y-auto", isBusy && "invisible")}
            >
              {problem ? (
                <Notice tone="danger">{formatOptionsForBrowser(problem)}</Notice>
              ) : (
                summary && (
                  <ImportOutcome
                    summary={{ ...summary, notes: summary.notes.map(formatOptionsForBrowser) }}
                  />
                )
              )}
            </div>
          </div>
        </Card>
      </div>
      {!isDone && (
        <fieldset
          disabled={isBusy && isImporting}
          className="contents"
          onInput={({ target }) => setIsTyping(target instanceof HTMLInputElement && target.type === "text")}
          onBlur={() => setIsTyping(false)}
        >
          {tables.length > 0 && (
            <RowOptions tables={tables} choices={rowChoices} onChoose={(next) => preview(choices, next)} />
          )}
          {tables.map((table) => (
            <TableMapping
              key={table.names[0]}
              table={table}
              kinds={kinds}
              choice={choices.find(({ names }) => names.includes(table.names[0]!))}
              onChoose={choose}
            />
          ))}
        </fieldset>
      )}
    </>
  );
}
