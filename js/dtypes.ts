// The dtypes as constants, so that `np.float32` can be written as in Python.

/** A dtype, which is the string of its name. */
export const bool = "bool";
/** A dtype, which is the string of its name. */
export const uint8 = "uint8";
/** A dtype, which is the string of its name. */
export const uint16 = "uint16";
/** A dtype, which is the string of its name. */
export const uint32 = "uint32";
/** A dtype, which is the string of its name. */
export const uint64 = "uint64";
/** A dtype, which is the string of its name. */
export const int8 = "int8";
/** A dtype, which is the string of its name. */
export const int16 = "int16";
/** A dtype, which is the string of its name. */
export const int32 = "int32";
/** A dtype, which is the string of its name. */
export const int64 = "int64";
/** A dtype, which is the string of its name. */
export const float16 = "float16";
/** A dtype, which is the string of its name. */
export const bfloat16 = "bfloat16";
/** A dtype, which is the string of its name. */
export const float32 = "float32";
/** A dtype, which is the string of its name. */
export const float64 = "float64";
/** A dtype, which is the string of its name. */
export const complex64 = "complex64";
/** A dtype, which is the string of its name. */
export const complex128 = "complex128";
