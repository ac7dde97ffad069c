import type { ReactNode } from "react";
import type { Provenance } from "@/lib/prediction/provenance";

/** `first` holds the facts that come before the provenance, such as a run's parameters. */
export function ProvenanceList({ first, provenance }: { first: object; provenance: Provenance }): ReactNode {
  const { details, departures = [], account = [], isPartial, ...rest } = provenance;
  return (
    <div className="mt-2 flex flex-col gap-2 text-xs">
      {account.map((sentence) => (
        <p key={sentence}>{sentence}</p>
      ))}
      <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-4 gap-y-1">
        {Object.entries({ ...first, ...rest, ...details }).map(([name, value]) => (
          <div key={name} className="contents">
            <dt className="text-muted">{name}</dt>
            <dd>{String(value)}</dd>
          </div>
        ))}
      </dl>
      {departures.length > 0 && (
        <div>
          <p className="text-muted">Where it departs from the paper</p>
          <ul className="list-disc pl-5">
            {departures.map((departure) => (
              <li key={departure}>{departure}</li>
            ))}
          </ul>
        </div>
      )}
    </div>
  );
}
