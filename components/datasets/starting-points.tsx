import Link from "next/link";
import type { ReactNode } from "react";
import { ActionButton } from "@/components/ui/action-button";
import { buttonStyle } from "@/components/ui/button";
import { Card } from "@/components/ui/layout";

export function SampleOffer({ isFirstChoice }: { isFirstChoice?: boolean }): ReactNode {
  return (
    <Card
      title="Try the sample"
      className="justify-between"
      description="40 compounds with definitions, ratings from simulated annotators, two methods that need no download, and a questionnaire to try."
    >
      <ActionButton tone={isFirstChoice ? "primary" : "plain"} url="/api/import/sample" goTo="/datasets/:id">
        Load the sample
      </ActionButton>
    </Card>
  );
}

export function ComposiGenOffer({ offersCopy }: { offersCopy?: boolean }): ReactNode {
  return (
    <Card
      title="Get ComposiGen"
      className="justify-between"
      description="200 compounds with 6,000 human judgements and nine methods' predictions, by Godbersen et al. (2026). It comes from the authors' repository on GitHub."
    >
      <div className="flex flex-wrap items-start gap-2">
        <ActionButton url="/api/import/composigen" goTo="/datasets/:id">
          Download ComposiGen
        </ActionButton>
        {offersCopy && (
          <Link href="/import" className={buttonStyle()}>
            Import a copy
          </Link>
        )}
      </div>
    </Card>
  );
}

export function FirstVisit(): ReactNode {
  return (
    <div className="grid gap-4 lg:grid-cols-3">
      <SampleOffer isFirstChoice />
      <ComposiGenOffer offersCopy />
      <Card
        title="Bring your own"
        className="justify-between"
        description="A CSV or TSV file with one compound a row is enough to launch a rating study."
      >
        <Link href="/import" className={`${buttonStyle()} self-start`}>
          Import a list
        </Link>
      </Card>
    </div>
  );
}
