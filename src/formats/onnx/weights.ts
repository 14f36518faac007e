import { ELEMENT_TYPES, readElements } from '../arrays/elements.js';
import { partOf, sourceOfBytes, type ByteSource } from '../byte-source.js';
import { DATA_TYPE, type OnnxTensor } from './schema.js';
import { constant, demand, sizeOf, type Tensor } from './taylor/tensor.js';

/** Reads a file of weights by its path from the network's folder, which never leads out of that folder. */
export type ReadExternal = (location: string) => Uint8Array;

const CODES = new Map<number | undefined, string>([
  [DATA_TYPE.float16, 'f2'],
  [DATA_TYPE.bfloat16, 'bfloat16'],
  [DATA_TYPE.float32, 'f4'],
  [DATA_TYPE.float64, 'f8'],
  [DATA_TYPE.bool, 'b1'],
  [DATA_TYPE.int8, 'i1'],
  [DATA_TYPE.int16, 'i2'],
  [DATA_TYPE.int32, 'i4'],
  [DATA_TYPE.int64, 'i8'],
  [DATA_TYPE.uint8, 'u1'],
  [DATA_TYPE.uint16, 'u2'],
  [DATA_TYPE.uint32, 'u4'],
  [DATA_TYPE.uint64, 'u8'],
]);

export function isFloat(dataType: number | undefined): boolean {
  return CODES.get(dataType)?.includes('f') ?? false;
}

export function readWeights(tensor: OnnxTensor, readExternal: ReadExternal): Tensor {
  const {
    name = 'constant',
    dims: shape,
    dataType = 0,
    floatData,
    doubleData,
    int32Data,
    int64Data,
    uint64Data,
  } = tensor;
  const type = ELEMENT_TYPES[CODES.get(dataType) ?? ''];
  demand(type, `'${name}' has data type ${dataType}, which holds no plain numbers`);
  const byteCount = sizeOf(shape) * type.size;
  const bytes = tensor.rawData?.length
    ? tensor.rawData
    : isFloat(dataType) && type.size === 2 && new Uint8Array(Uint16Array.from(int32Data).buffer);
  const source =
    tensor.dataLocation === 1 ? external(tensor, byteCount, readExternal) : bytes && sourceOfBytes(name, bytes);
  demand(!source || source.size === byteCount, `the size of '${name}' does not match its shape`);
  const values = source
    ? readElements(source, { type, shape, offset: 0 }, Infinity).data
    : [floatData, doubleData, int32Data, int64Data, uint64Data].find((list) => list.length > 0);
  const weights = Float64Array.from(values ?? []);
  demand(!weights.includes(NaN), `'${name}' holds NaN, as after training that diverged`);
  return constant(weights, shape, !isFloat(dataType));
}

function external({ name, externalData }: OnnxTensor, byteCount: number, readExternal: ReadExternal): ByteSource {
  const entry = (key: string) => externalData.find((candidate) => candidate.key === key)?.value;
  const [location = '', offset] = [entry('location'), Number(entry('offset') ?? 0)];
  const staysInside = /^[^/\\:\0][^:\0]*$/.test(location) && !location.split(/[/\\]/).includes('..');
  demand(staysInside, `'${name}' is stored in '${location}', which is not inside the network's folder`);
  demand(Number.isSafeInteger(offset) && offset >= 0, `'${name}' has no valid offset in '${location}'`);
  return partOf(sourceOfBytes(location, readExternal(location)), offset, byteCount);
}
