// The part of the ONNX file format that inference graphs use. Field numbers are the format's; other fields are skipped.
import protobuf from 'protobufjs';

/** Decodes an .onnx file. Throws on bytes that are no protobuf message. 64-bit integers become the nearest number. */
export function decodeModel(bytes: Uint8Array): OnnxModel {
  const type = modelType();
  return type.toObject(type.decode(bytes), { longs: Number, arrays: true }) as OnnxModel;
}

/**
 * Whether decoding would make more objects than this, of which two bytes can ask for one. A plain field counts a tenth.
 * Throws as `decodeModel` does.
 */
export function hasMorePartsThan(bytes: Uint8Array, limit: number): boolean {
  const reader = protobuf.Reader.create(bytes);
  let left = 10 * limit;
  const walk = ({ fieldsById }: protobuf.Type, end: number) => {
    while (reader.pos < end && left >= 0) {
      const [tag, start] = [reader.uint32(), reader.pos];
      const field = fieldsById[tag >>> 3]?.resolve() as protobuf.Field | undefined;
      if (field?.resolvedType instanceof protobuf.Type) {
        left -= 10;
        walk(field.resolvedType, reader.uint32() + reader.pos);
        continue;
      }
      reader.skipType(tag & 7);
      const isPacked = field?.repeated && (tag & 7) === 2 && field.type in protobuf.types.packed;
      left -= isPacked ? (reader.pos - start) / (field.long ? 1 : 16) : 1;
    }
  };
  walk(modelType(), bytes.length);
  return left < 0;
}

export function encodeModel(model: Draft<OnnxModel>): Uint8Array {
  return modelType().encode(model).finish();
}

/** A message to be written, in which any field may be left out. Decoded messages have all their lists. */
export type Draft<T> = T extends Uint8Array | string | number
  ? T
  : T extends (infer Item)[]
    ? Draft<Item>[]
    : { [Key in keyof T]?: Draft<T[Key]> };

export interface OnnxModel {
  irVersion?: number;
  producerName?: string;
  producerVersion?: string;
  domain?: string;
  modelVersion?: number;
  docString?: string;
  graph?: OnnxGraph;
  opsetImport: OnnxOpset[];
  metadataProps: OnnxEntry[];
  functions: OnnxFunction[];
}

export interface OnnxOpset {
  /** Empty or absent for the standard operators. */
  domain?: string;
  version?: number;
}

export interface OnnxEntry {
  key?: string;
  value?: string;
}

export interface OnnxGraph {
  name?: string;
  docString?: string;
  node: OnnxNode[];
  initializer: OnnxTensor[];
  sparseInitializer: OnnxSparseTensor[];
  input: OnnxValueInfo[];
  output: OnnxValueInfo[];
  valueInfo: OnnxValueInfo[];
  metadataProps: OnnxEntry[];
}

export interface OnnxFunction {
  name?: string;
  domain?: string;
  overload?: string;
  input: string[];
  output: string[];
  attribute: string[];
  attributeProto: OnnxAttribute[];
  node: OnnxNode[];
  opsetImport: OnnxOpset[];
}

export interface OnnxNode {
  name?: string;
  opType?: string;
  domain?: string;
  overload?: string;
  /** An empty name is an optional input left out. */
  input: string[];
  output: string[];
  attribute: OnnxAttribute[];
  metadataProps: OnnxEntry[];
}

export interface OnnxAttribute {
  name?: string;
  /** One of `ATTRIBUTE_TYPE`, which says which field holds the value. */
  type?: number;
  /** In a function's body, the function's attribute that gives the value. */
  refAttrName?: string;
  f?: number;
  i?: number;
  s?: Uint8Array;
  t?: OnnxTensor;
  g?: OnnxGraph;
  sparseTensor?: OnnxSparseTensor;
  tp?: OnnxType;
  floats: number[];
  ints: number[];
  strings: Uint8Array[];
  tensors: OnnxTensor[];
  graphs: OnnxGraph[];
  sparseTensors: OnnxSparseTensor[];
  typeProtos: OnnxType[];
}

export interface OnnxTensor {
  name?: string;
  dims: number[];
  /** One of `DATA_TYPE`. */
  dataType?: number;
  /** Little-endian, and not necessarily aligned. */
  rawData?: Uint8Array;
  floatData: number[];
  /** Also holds the narrower integers, booleans, and the bits of 16-bit floats. */
  int32Data: number[];
  stringData: Uint8Array[];
  int64Data: number[];
  doubleData: number[];
  uint64Data: number[];
  /** 1 where the bytes are in another file, which `externalData` gives by `location`, `offset` and `length`. */
  dataLocation?: number;
  externalData: OnnxEntry[];
}

export interface OnnxSparseTensor {
  values?: OnnxTensor;
  indices?: OnnxTensor;
  dims: number[];
}

export interface OnnxValueInfo {
  name?: string;
  type?: OnnxType;
  docString?: string;
}

export interface OnnxType {
  /** Absent for sequences, maps and optionals. */
  tensorType?: { elemType?: number; shape?: { dim: { dimValue?: number; dimParam?: string }[] } };
}

export const DATA_TYPE = {
  float32: 1,
  uint8: 2,
  int8: 3,
  uint16: 4,
  int16: 5,
  int32: 6,
  int64: 7,
  string: 8,
  bool: 9,
  float16: 10,
  float64: 11,
  uint32: 12,
  uint64: 13,
  complex64: 14,
  complex128: 15,
  bfloat16: 16,
} as const;

export const ATTRIBUTE_TYPE = {
  float: 1,
  int: 2,
  string: 3,
  tensor: 4,
  graph: 5,
  floats: 6,
  ints: 7,
  strings: 8,
  tensors: 9,
  graphs: 10,
  sparseTensor: 11,
  sparseTensors: 12,
  type: 13,
  types: 14,
} as const;

const MESSAGES = `
syntax = "proto2";
message Model {
  optional int64 irVersion = 1; optional string producerName = 2; optional string producerVersion = 3;
  optional string domain = 4; optional int64 modelVersion = 5; optional string docString = 6; optional Graph graph = 7;
  repeated Opset opsetImport = 8; repeated Entry metadataProps = 14; repeated Function functions = 25;
}
message Opset { optional string domain = 1; optional int64 version = 2; }
message Entry { optional string key = 1; optional string value = 2; }
message Graph {
  repeated Node node = 1; optional string name = 2; repeated Tensor initializer = 5; optional string docString = 10;
  repeated ValueInfo input = 11; repeated ValueInfo output = 12; repeated ValueInfo valueInfo = 13;
  repeated SparseTensor sparseInitializer = 15; repeated Entry metadataProps = 16;
}
message Function {
  optional string name = 1; repeated string input = 4; repeated string output = 5; repeated string attribute = 6;
  repeated Node node = 7; repeated Opset opsetImport = 9; optional string domain = 10;
  repeated Attribute attributeProto = 11; optional string overload = 13;
}
message Node {
  repeated string input = 1; repeated string output = 2; optional string name = 3; optional string opType = 4;
  repeated Attribute attribute = 5; optional string domain = 7; optional string overload = 8;
  repeated Entry metadataProps = 9;
}
message Attribute {
  optional string name = 1; optional float f = 2; optional int64 i = 3; optional bytes s = 4; optional Tensor t = 5;
  optional Graph g = 6; repeated float floats = 7; repeated int64 ints = 8; repeated bytes strings = 9;
  repeated Tensor tensors = 10; repeated Graph graphs = 11; optional Type tp = 14; repeated Type typeProtos = 15;
  optional int32 type = 20; optional string refAttrName = 21; optional SparseTensor sparseTensor = 22;
  repeated SparseTensor sparseTensors = 23;
}
message Tensor {
  repeated int64 dims = 1; optional int32 dataType = 2; repeated float floatData = 4 [packed = true];
  repeated int32 int32Data = 5 [packed = true]; repeated bytes stringData = 6;
  repeated int64 int64Data = 7 [packed = true]; optional string name = 8; optional bytes rawData = 9;
  repeated double doubleData = 10 [packed = true]; repeated uint64 uint64Data = 11 [packed = true];
  repeated Entry externalData = 13; optional int32 dataLocation = 14;
}
message SparseTensor { optional Tensor values = 1; optional Tensor indices = 2; repeated int64 dims = 3; }
message ValueInfo { optional string name = 1; optional Type type = 2; optional string docString = 3; }
message Type { optional TensorType tensorType = 1; }
message TensorType { optional int32 elemType = 1; optional Shape shape = 2; }
message Shape { repeated Dimension dim = 1; }
message Dimension { optional int64 dimValue = 1; optional string dimParam = 2; }
`;

let parsed: protobuf.Type | undefined;
const modelType = () => (parsed ??= protobuf.parse(MESSAGES).root.lookupType('Model'));
