"""Prints two kernels whose calls would be 2 to the DEPTH if they were inlined.

Only one path is taken, on which each level adds its number to a buffer, and 1
to a private variable of the kernel.
"""

import sys

depth = int(sys.argv[1])
pointers = "ptr addrspace(1) %p, ptr %count"
print(f"define ptr addrspace(1) @f0({pointers}, i32 %x) {{ ret ptr addrspace(1) %p }}")
for level in range(1, depth + 1):
    call = f"call ptr addrspace(1) @f{level - 1}({pointers}, i32"
    print(f"""define ptr addrspace(1) @f{level}({pointers}, i32 %x) {{
  %old = atomicrmw add ptr addrspace(1) %p, i32 {level} monotonic
  %seen = atomicrmw add ptr %count, i32 1 monotonic
  %c = icmp eq i32 %x, 0
  br i1 %c, label %left, label %right
left:
  %l = {call} 1)
  ret ptr addrspace(1) %l
right:
  %r = {call} 0)
  %next = getelementptr i32, ptr addrspace(1) %r, i32 1
  ret ptr addrspace(1) %next
}}""")
for name, first in (("first", "%a"), ("second", "%b")):
    print(f"""
define spir_kernel void @{name}(ptr addrspace(1) %a, ptr addrspace(1) %b) {{
  %count = alloca i32
  store i32 0, ptr %count
  %end = call ptr addrspace(1) @f{depth}(ptr addrspace(1) {first}, ptr %count, i32 0)
  %total = load i32, ptr %count
  store i32 %total, ptr addrspace(1) %end
  ret void
}}""")
