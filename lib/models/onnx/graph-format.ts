// The part of onnx.proto that the graph builder writes. The numbers are the format's.
import protobuf from "protobufjs";

const SCHEMA = `
  syntax = "proto2";
  message Model { optional int64 ir_version = 1; optional Graph graph = 7; repeated Opset opset_import = 8; }
  message Opset { optional string domain = 1; optional int64 version = 2; }
  message Graph {
    repeated Node node = 1; optional string name = 2; repeated Tensor initializer = 5;
    repeated Value input = 11; repeated Value output = 12; repeated Value value_info = 13;
  }
  message Node {
    repeated string input = 1; repeated string output = 2; optional string name = 3;
    optional string op_type = 4; repeated Attribute attribute = 5; optional string domain = 7;
  }
  message Attribute {
    optional string name = 1; optional float f = 2; optional int64 i = 3; optional string s = 4;
    optional Graph g = 6; repeated int64 ints = 8; optional int32 type = 20;
  }
  message Tensor {
    repeated int64 dims = 1; optional int32 data_type = 2; optional string name = 8;
    optional bytes raw_data = 9; repeated Entry external_data = 13; optional int32 data_location = 14;
  }
  message Entry { optional string key = 1; optional string value = 2; }
  message Value { optional string name = 1; optional Type type = 2; }
  message Type { optional TensorType tensor_type = 1; }
  message TensorType { optional int32 elem_type = 1; optional Shape shape = 2; }
  message Shape { repeated Dimension dim = 1; }
  message Dimension { optional int64 dim_value = 1; optional string dim_param = 2; }
`;

export const ELEMENT_TYPES = { float32: 1, uint8: 2, int32: 6, int64: 7, bool: 9, float16: 10, bfloat16: 16 };
export type ElementType = keyof typeof ELEMENT_TYPES;

/** A bare number is an integer, since JavaScript cannot tell 1.0 from 1. */
export type Attribute = number | number[] | string | { float: number } | { graph: object };

/** A name stands for a size that differs between runs. */
export type Dimensions = (number | string)[];

export function describeAttribute(name: string, value: Attribute): object {
  if (typeof value === "number") return { name, type: 2, i: value };
  if (typeof value === "string") return { name, type: 3, s: value };
  if (Array.isArray(value)) return { name, type: 7, ints: value };
  return "graph" in value ? { name, type: 5, g: value.graph } : { name, type: 1, f: value.float };
}

export function describeValue(name: string, type: ElementType, dimensions?: Dimensions): object {
  const dim = dimensions?.map((size) => (typeof size === "number" ? { dimValue: size } : { dimParam: size }));
  return { name, type: { tensorType: { elemType: ELEMENT_TYPES[type], shape: dim && { dim } } } };
}

export function describeExternalData(location: string, offset: number, length: number): object {
  const entries = Object.entries({ location, offset, length });
  return { dataLocation: 1, externalData: entries.map(([key, value]) => ({ key, value: String(value) })) };
}

export function encodeModel(graph: object): Uint8Array {
  const opsetImport = [
    { domain: "", version: 23 },
    { domain: "com.microsoft", version: 1 },
  ];
  return protobuf
    .parse(SCHEMA)
    .root.lookupType("Model")
    .encode({ irVersion: 11, opsetImport, graph })
    .finish();
}
