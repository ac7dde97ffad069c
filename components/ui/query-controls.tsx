"use client";

import { useRouter, useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { Button } from "./button";
import { Field, Input, Select } from "./fields";
import { useAction } from "./use-action";

// Filters live in the address, so that a view can be bookmarked and sent on.

function useSetQuery(): (name: string, value: string) => void {
  const router = useRouter();
  const current = useSearchParams();
  return (name, value) => {
    const next = new URLSearchParams(current);
    next.delete("page");
    if (value === "") next.delete(name);
    else next.set(name, value);
    router.push(`?${next}`, { scroll: false });
  };
}

interface Props {
  label: string;
  name: string;
  value: string;
}

export function QuerySelect({
  label,
  name,
  value,
  options,
}: Props & { options: { value: string; title: string }[] }): ReactNode {
  const setQuery = useSetQuery();
  const { isBusy } = useAction();
  return (
    <Field label={label}>
      <Select
        key={value}
        defaultValue={value}
        disabled={isBusy}
        onChange={({ target }) => setQuery(name, target.value)}
      >
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.title}
          </option>
        ))}
      </Select>
    </Field>
  );
}

export function QuerySearch({ label, name, value }: Props): ReactNode {
  const setQuery = useSetQuery();
  return (
    <form
      role="search"
      className="flex items-end gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        setQuery(name, new FormData(event.currentTarget).get(name) as string);
      }}
    >
      <Field label={label}>
        <Input type="search" name={name} defaultValue={value} />
      </Field>
      <Button type="submit">Find</Button>
    </form>
  );
}

export function Pager({ page, pages }: { page: number; pages: number }): ReactNode {
  const setQuery = useSetQuery();
  if (pages <= 1) return null;
  return (
    <nav aria-label="Pages" className="flex items-center justify-end gap-3 text-sm text-muted tabular-nums">
      <Button disabled={page <= 1} onClick={() => setQuery("page", String(page - 1))}>
        Previous
      </Button>
      Page {page} of {pages}
      <Button disabled={page >= pages} onClick={() => setQuery("page", String(page + 1))}>
        Next
      </Button>
    </nav>
  );
}
