import { BlockList, isIP } from "node:net";

const PRIVATE = new BlockList();
for (const range of [
  "0.0.0.0/8",
  "10.0.0.0/8",
  "100.64.0.0/10",
  "127.0.0.0/8",
  "169.254.0.0/16",
  "172.16.0.0/12",
  "192.168.0.0/16",
  "::/127",
  "fc00::/7",
  "fe80::/10",
]) {
  const [network, bits] = range.split("/") as [string, string];
  PRIVATE.addSubnet(network, Number(bits), isIP(network) === 6 ? "ipv6" : "ipv4");
}

/** What is wrong with this address for people outside, judged by its form alone. Null if nothing is. */
export function describeUnreachable(address: string): string | null {
  const { hostname, protocol } = new URL(address);
  const host = hostname.replace(/^\[|\]$/g, "");
  const family = isIP(host);
  const isPrivate = family
    ? PRIVATE.check(host, family === 6 ? "ipv6" : "ipv4")
    : !host.includes(".") || /\.(localhost|local|internal|lan|home\.arpa)$/.test(host);
  if (isPrivate) return `People outside this computer or its network cannot reach ${hostname}.`;
  return protocol === "https:" ? null : "This address is not HTTPS, so answers would travel unencrypted.";
}
