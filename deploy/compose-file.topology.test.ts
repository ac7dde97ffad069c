import { spawnSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { parseEnv } from "node:util";
import { expect, test } from "vitest";
import { packagePath } from "@/lib/platform/config";
import { describeIfAble } from "@/test-support/describe-if-able";
import { lackOf } from "@/test-support/programs";
import { scratchFolder } from "@/test-support/scratch";
import { makeEnvFile, readServices, runComposeConfig } from "@/test-support/topology/compose-file";

const readVariables = (path) => parseEnv(readFileSync(path, "utf8"));

describeIfAble("docker-compose.yml", lackOf("docker-compose"), () => {
  test("only the proxy publishes ports, only the GPU is optional, and all are checked and unprivileged", () => {
    const services = Object.entries(readServices());
    const those = (holds) => services.filter(([, service]) => holds(service)).map(([name]) => name);
    expect(those(() => true).sort()).toEqual(
      "gpu-worker postgres proxy redis storage web1 web2 worker".split(" "),
    );
    expect(those(({ ports, network_mode }) => ports || network_mode)).toEqual(["proxy"]);
    expect(those(({ profiles }) => profiles)).toEqual(["gpu-worker"]);
    expect(those(({ networks }) => !("front" in networks))).toEqual(["postgres", "redis", "storage"]);
    expect(those(({ healthcheck }) => !healthcheck?.test[0].startsWith("CMD"))).toEqual([]);
    expect(those(({ user = "root", privileged }) => privileged || /^(root|0)\b/.test(user))).toEqual([]);
  });

  test("every image is pinned, and every target is in the Dockerfile", () => {
    const stages = [...readFileSync(packagePath("Dockerfile"), "utf8").matchAll(/^FROM (\S+) AS (\w+)$/gm)];
    const targets = stages.map(([, , name]) => name);
    const sources = Object.values(readServices()).map(({ image, build }) => image ?? build.target);
    const images = [...sources, ...stages.map(([, from]) => from)].filter((name) => !targets.includes(name));
    expect(images).toEqual(Array(6).fill(expect.stringMatching(/:\d+\.\d+/)));
  });

  test("it is refused without any one of its secrets, or its address", () => {
    const file = makeEnvFile();
    const names = Object.keys(readVariables(file)).filter((name) => name !== "COMPOUNDLAB_ENCRYPTION_KEY");
    expect(names).toHaveLength(5);
    for (const name of names) {
      const { status, stderr } = runComposeConfig(file, { [name]: "" });
      expect([status, stderr]).toEqual([1, expect.stringMatching(`${name}.*run deploy/make-env.sh`)]);
    }
  });

  test("the lab's services share one encryption key, or else the home volume with its key file", () => {
    const listKeys = (env) => {
      const services = readServices(env);
      return ["web1", "web2", "worker", "gpu-worker"].map((name) => {
        expect(services[name].volumes.map(({ source }) => source)).toEqual(["home", "backups"]);
        return services[name].environment.COMPOUNDLAB_ENCRYPTION_KEY;
      });
    };
    expect([...new Set(listKeys())]).toEqual([expect.stringMatching(/^[\da-f]{40}$/)]);
    expect([...new Set(listKeys({ COMPOUNDLAB_ENCRYPTION_KEY: "" }))]).toEqual([""]);
  });

  test("backups go to a directory of the host if BACKUP_VOLUME names one", () => {
    const { volumes, environment } = readServices({ BACKUP_VOLUME: "/mnt/safe" }).web1;
    const target = environment.COMPOUNDLAB_BACKUP_DIRECTORY;
    expect(volumes[1]).toMatchObject({ type: "bind", source: "/mnt/safe", target });
  });

  test("make-env.sh writes new secrets for the owner alone, and never over old ones", () => {
    const files = [makeEnvFile(), makeEnvFile()];
    const secrets = files
      .flatMap((file) => Object.values(readVariables(file)))
      .filter((value) => /^[\da-f]{40}$/.test(value));
    expect([new Set(secrets).size, statSync(files[0]).mode & 0o777]).toEqual([10, 0o600]);

    const complaint = (host, cwd) =>
      String(spawnSync(packagePath("deploy/make-env.sh"), [host], { cwd }).stderr);
    const before = readVariables(files[0]);
    expect(complaint("lab.example.org", dirname(files[0]))).toContain("exists already");
    expect(readVariables(files[0])).toEqual(before);
    expect(complaint("https://lab.example.org", scratchFolder())).toContain("host name alone");
  });
});
