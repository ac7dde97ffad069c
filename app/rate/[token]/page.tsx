import { page } from "@/app/_access/page";
import { LiveQuestionnaire } from "@/components/questionnaire/live-questionnaire";
import { presentStudy } from "@/lib/rating/present";
import { getStudyByLink, planOf } from "@/lib/studies/find-study";

// Opening this page changes nothing, so a link preview or an early click takes no place.
export default page("public", async ({ param }) => {
  const found = await getStudyByLink(param("token"));
  const study = presentStudy(found.protocol, await planOf(found));
  return (
    <>
      <title>{study.texts.title}</title>
      <LiveQuestionnaire study={study} linkToken={found.linkToken} />
    </>
  );
});
