export const ROLES = ["researcher", "admin"] as const;
export type Role = (typeof ROLES)[number];

/** Who may do what. Every page and route names one of these, or "public". */
const GRANTED_TO = {
  "account:manage": ["researcher", "admin"],
  "datasets:read": ["researcher", "admin"],
  "runs:start": ["researcher", "admin"],
  "jobs:control": ["researcher", "admin"],
  "texts:edit": ["researcher", "admin"],
  "predictions:push": ["researcher", "admin"],
  "golds:define": ["researcher", "admin"],
  "dashboards:share": ["researcher", "admin"],
  "datasets:manage": ["admin"],
  "models:choose": ["admin"],
  "studies:manage": ["admin"],
  "team:manage": ["admin"],
  "backups:manage": ["admin"],
} as const satisfies Record<string, readonly Role[]>;

export type Permission = keyof typeof GRANTED_TO;

export interface Member {
  id: string;
  name: string;
  email: string;
  role: Role;
}

export function can(member: Pick<Member, "role">, permission: Permission): boolean {
  return (GRANTED_TO[permission] as readonly Role[]).includes(member.role);
}
