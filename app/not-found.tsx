import type { ReactNode } from "react";
import { Narrow } from "@/components/ui/layout";

export default function NotFound(): ReactNode {
  return (
    <Narrow
      title="Not found"
      description="There is nothing at this address. Check that the link is complete."
    />
  );
}
