import { page } from "@/app/_access/page";
import { DashboardView } from "@/components/dashboard/dashboard-view";
import { GoldCards } from "@/components/dashboard/gold-cards";
import { ShareCard } from "@/components/dashboard/share-card";
import { DatasetFrame } from "@/components/datasets/dataset-frame";
import { DatasetProgress } from "@/components/jobs/dataset-progress";
import { buttonStyle } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { can } from "@/lib/accounts/permissions";
import { recallDashboard } from "@/lib/dashboard/recall-dashboard";
import { listShares } from "@/lib/dashboard/shares";
import { queryOf, readView } from "@/lib/dashboard/view";
import { activityStamp } from "@/lib/datasets/activity-stamp";
import { getDataset } from "@/lib/datasets/find-dataset";
import { listPoolableStudies, listRunLabels } from "@/lib/evaluation/define-gold";
import { describeGold, findGold, listGolds } from "@/lib/evaluation/find-gold";
import { listStudies } from "@/lib/studies/list-studies";

export default page("datasets:read", async ({ param, query, member, address }) => {
  const dataset = await getDataset(param("id"));
  const { id } = dataset;
  const view = readView(query);
  const stamp = await activityStamp(id);
  const [golds, studies, shares] = await Promise.all([listGolds(id), listStudies(id), listShares(id)]);
  const gold = (await findGold(id, query("gold"))) ?? golds[0] ?? null;
  const dashboard = await recallDashboard(id, gold, view);
  const trial = studies.find(({ isTrial, status }) => isTrial && status === "open");
  const options = golds.map((listed) => ({
    value: listed.id,
    title: describeGold(listed) + (listed.isDefault ? " (default)" : ""),
  }));

  return (
    <DatasetFrame dataset={dataset} stamp={stamp}>
      {trial && (
        <Notice
          tone="accent"
          action={
            <a href={`/rate/${trial.linkToken}`} target="_blank" className={buttonStyle({ tone: "primary" })}>
              Try the questionnaire
            </a>
          }
        >
          See what annotators see. Your answers go into the gold “{trial.name}”, which you can choose below.
        </Notice>
      )}
      <DatasetProgress datasetId={id} />
      <DashboardView
        {...{ dashboard, view, gold }}
        goldChoice={gold ? { name: "gold", label: "Gold", value: gold.id, options } : undefined}
        datasetPath={`/datasets/${id}`}
      />
      {view.panel === "golds" && (
        <GoldCards
          {...{ datasetId: id, gold, golds }}
          studies={await listPoolableStudies(id)}
          runs={await listRunLabels(id)}
          isAdmin={can(member, "datasets:manage")}
        />
      )}
      {gold && gold.scoring !== "assisted" && view.panel !== "golds" && (
        <ShareCard
          {...{ datasetId: id, shares, address }}
          gold={{ id: gold.id, name: gold.name }}
          query={queryOf(view)}
        />
      )}
    </DatasetFrame>
  );
});
