import type { Answer } from "@/lib/rating/wire";

/** Where answers wait until the server has them. */
export interface AnswerStore {
  get(assignmentId: number, position: number): Answer | undefined;
  set(assignmentId: number, answer: Answer): void;
  remove(assignmentId: number, position: number): void;
  clear(assignmentId: number): void;
}

export const NO_STORE: AnswerStore = {
  get: () => undefined,
  set: () => {},
  remove: () => {},
  clear: () => {},
};

/** One key a screen, so that two windows do not overwrite each other's waiting answers. */
export function browserStore(linkToken: string): AnswerStore {
  const prefix = (assignmentId: number): string => `answer ${linkToken} ${assignmentId} `;
  return {
    get: (id, position) =>
      ifAllowed(
        () =>
          (JSON.parse(localStorage.getItem(prefix(id) + position) ?? "null") as Answer | null) ?? undefined,
      ),
    set: (id, answer) =>
      ifAllowed(() => localStorage.setItem(prefix(id) + answer.position, JSON.stringify(answer))),
    remove: (id, position) => ifAllowed(() => localStorage.removeItem(prefix(id) + position)),
    clear: (id) =>
      ifAllowed(() => {
        for (const key of Object.keys(localStorage))
          if (key.startsWith(prefix(id))) localStorage.removeItem(key);
      }),
  };
}

/** Where storage is blocked or full, answers still wait in memory, and leaving the page asks first. */
function ifAllowed<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
