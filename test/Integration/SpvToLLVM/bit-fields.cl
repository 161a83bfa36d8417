// LLVM has no operation for a bit field, so these come back as shifts.
// RUN: %clang-cl -cl-std=CL2.0 -O2 %s -o - | spv-compile --target-env=opencl+SPV_KHR_bit_instructions \
// RUN:   | %back-as-opencl1.2
// RUN: not grep bitfield %t.ll
// RUN: spv-compile %t.ll --validate -o %t.spv && %check-kernel %t.spv %s

kernel void fields(global const uint2 *where, global int *out) {
  uint2 field = where[get_global_id(0)];
  out += 3 * get_global_id(0);
  out[0] = bitfield_insert(0x12345678, -1, field.x, field.y);
  out[1] = bitfield_extract_signed(0x12345678, field.x, field.y);
  out[2] = bitfield_extract_unsigned((int2)0x12345678, field.x, field.y).y;
}
// PY: where = np.uint32([[0, 4], [8, 8], [0, 32], [32, 0], [4, 0]])
// PY: out = launch("fields", where, np.zeros((5, 3), "i4"), groups=5, group_size=1)[1]
// PY: whole = 0x12345678
// PY: expect(out, [[0x1234567F, -8, 8], [0x1234FF78, 0x56, 0x56], [-1, whole, whole],
// PY:              [whole, 0, 0], [whole, 0, 0]])
