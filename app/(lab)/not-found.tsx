import type { ReactNode } from "react";
import { PageHeader } from "@/components/ui/layout";

export default function NotFound(): ReactNode {
  return (
    <PageHeader title="Not found" description="There is nothing at this address. It may have been deleted." />
  );
}
