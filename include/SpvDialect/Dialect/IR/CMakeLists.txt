spv_tablegen(SpvBaseIncGen Generated/Enums.td
  Dialect.h.inc -gen-dialect-decls Dialect.cpp.inc -gen-dialect-defs
  Enums.h.inc -gen-enum-decls Enums.cpp.inc -gen-enum-defs)
spv_tablegen(SpvAttributesIncGen Attributes.td
  Attributes.h.inc -gen-attrdef-decls)
spv_tablegen(SpvTargetAttrIncGen TargetAttr.td
  TargetAttr.h.inc -gen-attrdef-decls)
spv_tablegen(SpvAllAttributesIncGen AllAttributes.td
  Attributes.cpp.inc -gen-attrdef-defs)
spv_tablegen(SpvTypesIncGen Types.td
  Types.h.inc -gen-typedef-decls Types.cpp.inc -gen-typedef-defs)

# Depend on this to include any header of the dialect.
add_custom_target(SpvDialectIncGen)
add_dependencies(SpvDialectIncGen
  SpvBaseIncGen SpvAttributesIncGen SpvTargetAttrIncGen SpvAllAttributesIncGen
  SpvTypesIncGen)

include(Generated/Groups.cmake)
list(TRANSFORM SPV_OP_GROUPS PREPEND Generated/)
foreach(stem Structure ControlFlow ${SPV_OP_GROUPS})
  get_filename_component(name ${stem} NAME)
  spv_tablegen(Spv${name}OpsIncGen ${stem}Ops.td
    ${stem}Ops.h.inc -gen-op-decls ${stem}Ops.cpp.inc -gen-op-defs)
  add_dependencies(SpvDialectIncGen Spv${name}OpsIncGen)
endforeach()
