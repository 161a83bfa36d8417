spv_tablegen(SpvKernelDialectIncGen IR/Dialect.td
  IR/Dialect.h.inc "-gen-dialect-decls -dialect=spvk" IR/Dialect.cpp.inc "-gen-dialect-defs -dialect=spvk")
spv_tablegen(SpvKernelAttributesIncGen IR/Attributes.td
  IR/Attributes.h.inc -gen-attrdef-decls IR/Attributes.cpp.inc -gen-attrdef-defs)
spv_tablegen(SpvKernelOpsIncGen IR/Ops.td
  IR/Ops.h.inc -gen-op-decls IR/Ops.cpp.inc -gen-op-defs)
spv_tablegen(SpvKernelWarpOpsIncGen IR/WarpOps.td
  IR/WarpOps.h.inc -gen-op-decls IR/WarpOps.cpp.inc -gen-op-defs)
spv_tablegen(SpvKernelFormsIncGen IR/Forms.td
  IR/Forms.h.inc -gen-enum-decls IR/Forms.cpp.inc -gen-enum-defs)

# Depend on this to include any header of the kernel IR.
add_custom_target(SpvKernelIncGen)
add_dependencies(SpvKernelIncGen SpvBaseIncGen SpvKernelDialectIncGen
  SpvKernelAttributesIncGen SpvKernelOpsIncGen SpvKernelWarpOpsIncGen SpvKernelFormsIncGen)
