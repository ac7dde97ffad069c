// Whatever answers a request goes through `route` or `page`, which cannot be called without a permission.
import { relative } from "node:path";

const HTTP_METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];

const GUARDS = [
  { files: /^app\/(.*\/)?route\.[jt]sx?$/, exports: HTTP_METHODS, wrapper: "route" },
  { files: /^app\/(.*\/)?page\.[jt]sx?$/, exports: ["default"], wrapper: "page" },
];

/** @type {import("eslint").Rule.RuleModule} */
export const guardedEntryPoints = {
  meta: { type: "problem", schema: [] },
  create(context) {
    const guard = GUARDS.find(({ files }) => files.test(relative(context.cwd, context.filename)));

    /** @type {(node: import("estree").Node, name: string, value?: import("estree").Node | null) => void} */
    function checkExport(node, name, value) {
      if (!guard?.exports.includes(name)) return;
      const callee = value?.type === "CallExpression" ? value.callee : undefined;
      if (callee?.type === "Identifier" && callee.name === guard.wrapper) return;
      context.report({
        node,
        message: `The ${name} export must be a call of ${guard.wrapper}(…), which names its permission.`,
      });
    }

    return {
      'ExpressionStatement[directive="use server"]': (/** @type {import("estree").Node} */ node) =>
        context.report({ node, message: "A server action names no permission. Write a route instead." }),

      ExportDefaultDeclaration: (node) =>
        checkExport(node, "default", /** @type {import("estree").Node} */ (node.declaration)),

      ExportNamedDeclaration({ declaration, specifiers }) {
        for (const { exported } of specifiers)
          checkExport(exported, exported.type === "Identifier" ? exported.name : String(exported.value));
        if (!declaration) return;
        for (const { name, defs } of context.sourceCode.getDeclaredVariables(declaration)) {
          const { node, type } = /** @type {import("eslint").Scope.Definition} */ (defs[0]);
          if (type === "Parameter") continue;
          // `const { GET } = route(…)` exports a part of the result, not the result.
          const isPlain = node.type === "VariableDeclarator" && node.id.type === "Identifier";
          checkExport(node, name, isPlain ? node.init : null);
        }
      },

      ExportAllDeclaration(node) {
        if (guard) context.report({ node, message: "Name each export, so that its permission can be seen." });
      },
    };
  },
};
