# Writes the references of ops, of the kernel IR and of passes from ODS.

set(headers "${PROJECT_SOURCE_DIR}/include/SpvDialect")

include("${headers}/Dialect/IR/Generated/Groups.cmake")
list(TRANSFORM SPV_OP_GROUPS REPLACE "(.+)" "Generated/\\1Ops" OUTPUT_VARIABLE files)
list(PREPEND files AllAttributes Types StructureOps ControlFlowOps)
list(TRANSFORM files REPLACE "(.+)" "include \"SpvDialect/Dialect/IR/\\1.td\"\n")
string(CONCAT includes ${files})
file(CONFIGURE OUTPUT Dialect.td CONTENT "${includes}")
spv_tablegen(SpvOpReference "${CMAKE_CURRENT_BINARY_DIR}/Dialect.td"
  op-reference.md "-gen-dialect-doc -dialect=spv")

# Joins files of this build folder into one.
function(spv_join_pages output)
  list(TRANSFORM ARGN PREPEND "${CMAKE_CURRENT_BINARY_DIR}/" OUTPUT_VARIABLE parts)
  add_custom_command(OUTPUT ${output}
    COMMAND "${CMAKE_COMMAND}" -E cat ${parts} > ${output}
    DEPENDS ${parts} VERBATIM)
endfunction()

# Ops.td includes the LLVM dialect's attributes and enums, which -gen-dialect-doc
# would list too. So the attributes come from their own file.
spv_tablegen(SpvKernelOpReference "${headers}/Kernel/IR/Ops.td"
  kernel/Ops.md "-gen-op-doc -dialect=spvk")
spv_tablegen(SpvKernelAttributeReference "${headers}/Kernel/IR/Attributes.td"
  kernel/Attributes.md "-gen-attrdef-doc -dialect=spvk")
file(CONFIGURE OUTPUT kernel/Title.md CONTENT "# The spvk dialect\n\n## Operations\n\n")
file(CONFIGURE OUTPUT kernel/AttributesTitle.md CONTENT "\n## Attributes\n\n")
spv_join_pages(kernel-ir-reference.md
  kernel/Title.md kernel/Ops.md kernel/AttributesTitle.md kernel/Attributes.md)

# One section for each Passes.td, which are not written to be read together.
get_property(sources GLOBAL PROPERTY SPV_PASS_DEFINITIONS)
list(SORT sources)
file(CONFIGURE OUTPUT passes/Title.md CONTENT "# Passes\n")
set(parts passes/Title.md)
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(RELATIVE_PATH folder BASE_DIRECTORY "${headers}")
  cmake_path(GET folder FILENAME name)
  file(CONFIGURE OUTPUT passes/${name}Title.md CONTENT "\n## ${folder}\n\n")
  spv_tablegen(Spv${name}PassReference "${source}"
    passes/${name}.md -gen-pass-doc)
  list(APPEND parts passes/${name}Title.md passes/${name}.md)
  list(APPEND sections Spv${name}PassReference)
endforeach()
spv_join_pages(pass-reference.md ${parts})

add_custom_target(spv-reference ALL DEPENDS kernel-ir-reference.md pass-reference.md)
add_dependencies(spv-reference SpvOpReference SpvKernelOpReference
  SpvKernelAttributeReference ${sections})
if(SPV_INSTALL)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/op-reference.md"
    "${CMAKE_CURRENT_BINARY_DIR}/kernel-ir-reference.md"
    "${CMAKE_CURRENT_BINARY_DIR}/pass-reference.md"
    DESTINATION "${CMAKE_INSTALL_DOCDIR}/docs")
endif()
