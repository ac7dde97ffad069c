const LAB_SETTING = /^(COMPOUNDLAB_.*|DATABASE_URL|REDIS_URL|PORT|PG[A-Z_]+)$/;

/**
 * Removes whatever could lead a test to a real lab.
 * @param {Record<string, string | undefined>} env
 */
export function forgetLabSettings(env) {
  for (const name of Object.keys(env)) if (LAB_SETTING.test(name)) delete env[name];
}
