"""Prints a kernel that reads a table of 70,000 entries."""

entries = ", ".join(f"i16 {index % 251}" for index in range(70000))
print(f"""
@table = internal addrspace(2) constant [70000 x i16] [{entries}]
declare i64 @_Z13get_global_idj(i32)
define spir_kernel void @look_up(ptr addrspace(1) %data) {{
  %id = call i64 @_Z13get_global_idj(i32 0)
  %slot = getelementptr i32, ptr addrspace(1) %data, i64 %id
  %index = load i32, ptr addrspace(1) %slot
  %at = getelementptr [70000 x i16], ptr addrspace(2) @table, i32 0, i32 %index
  %entry = load i16, ptr addrspace(2) %at
  %wide = zext i16 %entry to i32
  store i32 %wide, ptr addrspace(1) %slot
  ret void
}}""")
