"use client";

import { type ReactNode, useState } from "react";
import { callApi } from "@/components/ui/call-api";
import type { KindChoice } from "@/lib/formats/kinds/registry";
import type { ImportJobInfo } from "@/lib/importing/import-jobs";
import { type Destination, ImportForm } from "./import-form";
import { ImportPreview } from "./import-preview";

interface Props {
  kinds: KindChoice[];
  datasetNames: string[];
  dataset: string;
  /** Other ways to start, shown with the form. */
  children: ReactNode;
}

export function ImportFlow({ kinds, datasetNames, dataset, children }: Props): ReactNode {
  const [upload, setUpload] = useState<{ job: ImportJobInfo; destination: Destination } | null>(null);
  const [importsDone, setImportsDone] = useState(0);
  return (
    <>
      {/* Hidden and not removed, so that going back finds the files still chosen. */}
      <div className={upload ? "hidden" : "contents"}>
        <ImportForm
          key={importsDone}
          datasetNames={datasetNames}
          dataset={dataset}
          onUpload={async (body, destination) => {
            const { datasetId, ...job } = await callApi<ImportJobInfo & Pick<Destination, "datasetId">>(
              "POST",
              "/api/import",
              body,
            );
            setUpload({ job, destination: { ...destination, datasetId } });
          }}
        />
        {children}
      </div>
      {upload && (
        <ImportPreview
          key={upload.job.id}
          kinds={kinds}
          firstJob={upload.job}
          destination={upload.destination}
          onLeave={(wasImported) => {
            if (wasImported) setImportsDone(importsDone + 1);
            setUpload(null);
          }}
        />
      )}
    </>
  );
}
