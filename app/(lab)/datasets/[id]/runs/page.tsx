import { page } from "@/app/_access/page";
import { DatasetFrame } from "@/components/datasets/dataset-frame";
import { DatasetProgress } from "@/components/jobs/dataset-progress";
import { RunForm } from "@/components/runs/run-form";
import { RunList } from "@/components/runs/run-list";
import { Card } from "@/components/ui/layout";
import { activityStamp } from "@/lib/datasets/activity-stamp";
import { getDataset } from "@/lib/datasets/find-dataset";
import { describeParameters } from "@/lib/prediction/describe-parameters";
import { listChoices } from "@/lib/prediction/list-choices";
import { listRuns } from "@/lib/prediction/list-runs";
import { METHODS } from "@/lib/prediction/registry";
import { loadRunGraph } from "@/lib/prediction/run-dependants";

export default page("datasets:read", async ({ param }) => {
  const dataset = await getDataset(param("id"));
  const stamp = await activityStamp(dataset.id);
  const runs = await listRuns({ datasetId: dataset.id });
  const graph = await loadRunGraph(dataset.id);
  return (
    <DatasetFrame dataset={dataset} stamp={stamp}>
      <DatasetProgress datasetId={dataset.id} />
      <div className="grid items-start gap-4 md:grid-cols-[22rem_1fr]">
        <Card title="New run">
          <RunForm
            datasetId={dataset.id}
            methods={METHODS.map((method) => ({
              name: method.name,
              summary: method.summary,
              parameters: describeParameters(method),
              presets: Object.entries(method.presets ?? {}).map(([name, settings]) => ({
                name,
                runs: settings.length,
              })),
            }))}
            choices={await listChoices(dataset.id)}
          />
        </Card>
        <Card
          title="Runs"
          description={runs.length === 0 && "None yet. Choose a method and start it; a worker does the rest."}
        >
          <RunList datasetId={dataset.id} runs={runs} graph={graph} />
        </Card>
      </div>
    </DatasetFrame>
  );
});
