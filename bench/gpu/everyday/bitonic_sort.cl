// Sorts each run of 512 keys in workgroup memory.
kernel void run(global uint *keys) {
  local uint run[512];
  uint me = get_local_id(0);
  keys += 512 * get_group_id(0);
  run[me] = keys[me], run[me + 256] = keys[me + 256];
  for (uint size = 2; size <= 512; size *= 2)
    for (uint stride = size / 2; stride > 0; stride /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      uint low = 2 * me - me % stride, a = run[low], b = run[low + stride];
      if ((a > b) == ((low & size) == 0))
        run[low] = b, run[low + stride] = a;
    }
  barrier(CLK_LOCAL_MEM_FENCE);
  keys[me] = run[me], keys[me + 256] = run[me + 256];
}
