import type { ReactNode } from "react";
import { PageHeader } from "@/components/ui/layout";

export default function Forbidden(): ReactNode {
  return (
    <PageHeader
      title="For admins only"
      description="Ask an admin of this lab to do this, or to change your role."
    />
  );
}
