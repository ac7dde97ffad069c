// Croissant 1.0: https://docs.mlcommons.org/croissant/docs/croissant-spec.html
import { LICENCES } from "./licences";
import { authorsOf, citationOf, type Release, tablePath } from "./manifest";
import {
  type Column,
  columnsOf,
  RELEASE_ROWS,
  RELEASE_TABLES,
  type ReleaseTable,
  TABLE_DESCRIPTIONS,
} from "./rows";
import { summaryOf } from "./write-datasheet";

const CROISSANT_TERMS =
  "citeAs column equivalentProperty extract field fileProperty fileObject fileSet format includes isLiveDataset jsonPath key md5 parentField path recordSet references regex repeated replace samplingRate separator source subField transform";

const CONTEXT = {
  "@language": "en",
  "@vocab": "https://schema.org/",
  sc: "https://schema.org/",
  cr: "http://mlcommons.org/croissant/",
  rai: "http://mlcommons.org/croissant/RAI/",
  dct: "http://purl.org/dc/terms/",
  conformsTo: "dct:conformsTo",
  data: { "@id": "cr:data", "@type": "@json" },
  dataType: { "@id": "cr:dataType", "@type": "@vocab" },
  examples: { "@id": "cr:examples", "@type": "@json" },
  ...Object.fromEntries(CROISSANT_TERMS.split(" ").map((term) => [term, `cr:${term}`])),
};

const DATA_TYPES: Record<Column["type"], string> = {
  string: "sc:Text",
  number: "sc:Float",
  integer: "sc:Integer",
  boolean: "sc:Boolean",
};

/** `hashes` are the SHA-256 of the tables' files. */
export function writeCroissant(release: Release, hashes: ReadonlyMap<ReleaseTable, string>): object {
  const { manifest, tables } = release;
  const pictureTypes = new Set(tables.images.flatMap(({ file }) => file?.split(".").at(-1) ?? []));
  return {
    "@context": CONTEXT,
    "@type": "sc:Dataset",
    conformsTo: "http://mlcommons.org/croissant/1.0",
    name: manifest.name,
    description: [manifest.description, summaryOf(release)].filter(Boolean).join("\n\n"),
    url: manifest.url,
    license: LICENCES[manifest.licence].url,
    creator: authorsOf(manifest).map((name) => ({ "@type": "sc:Person", name })),
    datePublished: manifest.published,
    version: manifest.version,
    inLanguage: manifest.language,
    keywords: ["compounds", "compositionality"],
    citeAs: citationOf(manifest),
    creditText: manifest.credits,
    distribution: [
      ...RELEASE_TABLES.map((table) => ({
        "@type": "cr:FileObject",
        "@id": `${table}.csv`,
        name: `${table}.csv`,
        contentUrl: tablePath(table),
        encodingFormat: "text/csv",
        sha256: hashes.get(table),
      })),
      ...[...pictureTypes].map((type) => ({
        "@type": "cr:FileSet",
        "@id": `${type}-files`,
        name: `${type}-files`,
        encodingFormat: `image/${type}`,
        includes: `images/*.${type}`,
      })),
    ],
    recordSet: RELEASE_TABLES.filter((table) => tables[table].length > 0).map((table) => ({
      "@type": "cr:RecordSet",
      "@id": table,
      name: table,
      description: TABLE_DESCRIPTIONS[table],
      field: columnsOf(RELEASE_ROWS[table]).map(({ name, type, description }) => ({
        "@type": "cr:Field",
        "@id": `${table}/${name}`,
        name,
        description,
        dataType: DATA_TYPES[type],
        source: { fileObject: { "@id": `${table}.csv` }, extract: { column: name } },
      })),
    })),
  };
}
