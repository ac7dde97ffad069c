export interface Paging {
  page: number;
  pages: number;
  skip: number;
  take: number;
}

/** The nearest page that exists to the one in the address. */
export function pagingOf(total: number, wanted: string | undefined, take = 50): Paging {
  const pages = Math.max(1, Math.ceil(total / take));
  const page = Math.min(pages, Math.max(1, Math.floor(Number(wanted)) || 1));
  return { page, pages, skip: (page - 1) * take, take };
}

export function paginate<T>(all: T[], wanted: string | undefined, take?: number): Paging & { rows: T[] } {
  const paging = pagingOf(all.length, wanted, take);
  return { ...paging, rows: all.slice(paging.skip, paging.skip + paging.take) };
}
